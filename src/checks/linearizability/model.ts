/** One call, from its `invoke` line to the line that ends it. */
export interface Operation {
  process: string | number;
  f: string;
  key?: string;
  /** The value on the `invoke` line. */
  value: unknown;
  /** `info` also stands for a call that never ended. */
  outcome: 'ok' | 'fail' | 'info';
  /** The value on the `ok` line. */
  result?: unknown;
  invokeLine: number;
  /** Absent when the outcome is unknown: the call may take effect at any later time, or never. */
  returnLine?: number;
}

/** What the object would do if calls came one at a time. */
export interface Model<State = unknown> {
  init(): State;
  /** The next state, or undefined if the operation cannot end as it did from this one. */
  step(state: State, operation: Operation): State | undefined;
  /** Operations in different partitions do not affect each other, so each partition is searched alone. */
  partition?(operation: Operation): string | undefined;
  /** True if it changes no state, whatever the state. Such an operation is never backtracked over. */
  isReadOnly?(operation: Operation): boolean;
  /** True if this failed operation says something about the state. Other failed ones are left out. */
  failureObserves?(operation: Operation): boolean;
  /** Why the operation is not one of this model's, if it is not. */
  reject?(operation: Operation): string | undefined;
  /** A state, for people. */
  describe?(state: State): string;
}
