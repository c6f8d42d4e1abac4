import { tty } from '../base/builtins.ts';
import { say, writeAll } from './output.ts';

const TERMINAL_INTERVAL_MS = 200;
const PLAIN_INTERVAL_MS = 5000;
const CLEAR_LINE = '\r\x1b[K';

/** One line that is rewritten on a terminal, and a plain line now and then anywhere else. */
export class Progress {
  private readonly terminal = tty().isatty(2) && process.env.TERM !== 'dumb';
  private timer: NodeJS.Timeout | undefined;

  show(describe: () => string): void {
    this.stop();
    const update = () => (this.terminal ? writeAll(2, Buffer.from(CLEAR_LINE + describe())) : say(describe()));
    this.timer = setInterval(update, this.terminal ? TERMINAL_INTERVAL_MS : PLAIN_INTERVAL_MS);
  }

  private clear(): void {
    if (this.terminal && this.timer) writeAll(2, Buffer.from(CLEAR_LINE));
  }

  say(text: string): void {
    this.clear();
    say(text);
  }

  stop(): void {
    this.clear();
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
