import type { ArgumentsCamelCase, InferredOptionTypes, Options, PositionalOptions } from 'yargs';

type Declared = Record<string, Options | PositionalOptions>;
export type Given<Accepted extends Declared> = ArgumentsCamelCase<InferredOptionTypes<Accepted>>;

export interface Command<Accepted extends Declared = Declared> {
  /** As yargs takes it, such as `run <scenario>`. */
  syntax: string;
  summary: string;
  /** For the help, where the syntax does not say it all. */
  usage?: string;
  /** The options, and the operands that the syntax names. */
  accepts: Accepted;
  examples: [line: string, remark?: string][];
  takesGuestCommand?: boolean;
  runsGuests?: boolean;
  /** Returns the exit status. */
  perform(given: Given<Accepted>, guestCommand: string[]): number | Promise<number>;
}

export function defineCommand<const Accepted extends Declared>(command: Command<Accepted>): Command {
  return command;
}
