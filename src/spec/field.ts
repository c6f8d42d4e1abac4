import { UsageError } from '../base/errors.ts';

export type KeyPath = readonly (string | number)[];
export type Failure = (path: KeyPath, message: string, part?: 'key' | 'value') => never;

type Item<List> = List extends (infer Element)[] ? Element : List;
type Child<Value> = undefined extends Value ? Field<NonNullable<Value>> | undefined : Field<Value>;

/** A value in a validated file, together with its place, so that any error about it can be located. */
export class Field<Value> {
  constructor(
    readonly value: Value,
    private readonly path: KeyPath,
    private readonly failure: Failure,
    private readonly part: 'key' | 'value' = 'value',
  ) {}

  get<Parent, Key extends keyof Parent & string>(this: Field<Parent>, key: Key): Child<Parent[Key]> {
    const value = this.value[key];
    return (value === undefined ? undefined : this.child(value, key)) as Child<Parent[Key]>;
  }

  /** The items of a list. Anything else counts as a list of one. */
  items<List>(this: Field<List>): Field<Item<List>>[] {
    const { value } = this;
    const fields = Array.isArray(value) ? value.map((item: unknown, index) => this.child(item, index)) : [this];
    return fields as Field<Item<List>>[];
  }

  entries(): [key: Field<string>, value: Field<unknown>][] {
    return Object.entries(this.value as object).map(([key, value]) => [
      new Field(key, [...this.path, key], this.failure, 'key'),
      this.child(value, key),
    ]);
  }

  /** The same place, with a value that the caller has narrowed or converted. */
  with<Other>(value: Other): Field<Other> {
    return new Field(value, this.path, this.failure, this.part);
  }

  /** Runs a parser that knows nothing of files, and gives its complaint this place. */
  read<Result>(parse: (value: Value) => Result): Result {
    try {
      return parse(this.value);
    } catch (error) {
      if (error instanceof UsageError) this.fail(error.message);
      throw error;
    }
  }

  fail(message: string): never {
    return this.failure(this.path, message, this.part);
  }

  private child<Other>(value: Other, step: string | number): Field<Other> {
    return new Field(value, [...this.path, step], this.failure);
  }
}
