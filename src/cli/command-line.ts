// Turns the command line into a call of one command.
import type { Argv, Options, PositionalOptions } from 'yargs';
import yargs from 'yargs';
import { UsageError } from '../base/errors.ts';
import { EXIT } from '../base/exit-status.ts';
import { exactArguments } from '../base/own-invocation.ts';
import { packagePath, requireFromPackage } from '../base/package-path.ts';
import { requireSupportedPlatform } from '../base/platform.ts';
import type { Command } from './command.ts';
import { checkCommand } from './commands/check.ts';
import { doctorCommand } from './commands/doctor.ts';
import { execCommand } from './commands/exec.ts';
import { explainCommand } from './commands/explain.ts';
import { huntCommand } from './commands/hunt.ts';
import { initCommand } from './commands/init.ts';
import { pcapCommand } from './commands/pcap.ts';
import { replayCommand } from './commands/replay.ts';
import { reportCommand } from './commands/report.ts';
import { runCommand } from './commands/run.ts';
import { shrinkCommand } from './commands/shrink.ts';
import { traceCommand } from './commands/trace.ts';
import { validateCommand } from './commands/validate.ts';
import { workerCommand } from './commands/worker.ts';

const COMMANDS = [
  execCommand,
  runCommand,
  huntCommand,
  replayCommand,
  shrinkCommand,
  explainCommand,
  reportCommand,
  pcapCommand,
  traceCommand,
  validateCommand,
  checkCommand,
  workerCommand,
  initCommand,
  doctorCommand,
];
const HELP_COLUMNS = 110;

const nameOf = ({ syntax }: Command) => syntax.split(' ')[0]!;

function declareOptions(parser: Argv, { syntax, usage, accepts, examples }: Command): Argv {
  const operands: string[] = syntax.match(/(?<=[<[])\w+/g) ?? [];
  if (usage) parser.usage(usage);
  for (const [name, declared] of Object.entries(accepts)) {
    if (operands.includes(name)) parser.positional(name, declared as PositionalOptions);
    else parser.option(name, declared as Options);
  }
  return parser.example(examples).check((given) => {
    const repeated = Object.keys(accepts).find((name) => Array.isArray(given[name]) && !accepts[name]!.array);
    if (repeated) throw new UsageError(`--${repeated} is given twice; give it once`);
    return true;
  });
}

function createParser(hint: string): Argv {
  return yargs()
    .scriptName('weft')
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'dot-notation': false,
      'nargs-eats-options': true,
    })
    .detectLocale(false)
    .version((requireFromPackage(packagePath('package.json')) as { version: string }).version)
    .alias('h', 'help')
    .demandCommand(1, 'name a command')
    .recommendCommands()
    .strict()
    .wrap(HELP_COLUMNS)
    .exitProcess(false)
    .fail((message, error) => {
      throw error instanceof UsageError ? error : new UsageError(`${message}; ${hint}`);
    });
}

export async function runCommandLine(args: string[]): Promise<number> {
  // yargs must not see the guest's words: it would turn 1.10 into 1.1.
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const own = args.slice(0, split);
  const guestCommand = exactArguments(args.slice(split + 1));
  const named = COMMANDS.find((command) => nameOf(command) === own[0]);
  if (guestCommand.length > 0 && !named?.takesGuestCommand) {
    throw new UsageError('only `weft exec`, `weft hunt` and `weft init` take a command after "--"');
  }

  const hint =
    named === execCommand ? 'the command goes after "--", as in: weft-exec -- node app.js' : 'see weft --help';
  const parser = createParser(hint);
  // The command runs once yargs is done, or yargs would take its errors for its own.
  let chosen: { command: Command; given: Parameters<Command['perform']>[0] } | undefined;
  for (const command of COMMANDS) {
    parser.command(
      command.syntax,
      command.summary,
      (own) => declareOptions(own, command),
      (given) => void (chosen = { command, given }),
    );
  }
  await parser.completion('completion', 'Print a script for shell completion').parseAsync(own);
  if (chosen?.command.runsGuests) requireSupportedPlatform();
  return chosen?.command.perform(chosen.given, guestCommand) ?? EXIT.passed;
}
