// The command line. Each command's work is in `commands/`.
import type { Argv } from 'yargs';
import yargs from 'yargs/yargs';
import { UsageError } from '../base/errors.ts';
import { packagePath, requireFromPackage } from '../base/package-path.ts';
import { requireSupportedPlatform } from '../base/platform.ts';
import { flag, JSON_OUTPUT, REACHING_OUT, RUNNING, SHAPING, text } from './options.ts';
import { checkCommand } from './commands/check.ts';
import { doctorCommand } from './commands/doctor.ts';
import { execCommand } from './commands/exec.ts';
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

const RUN = { type: 'string', demandOption: true, describe: 'A run folder, or its schedule.json' } as const;
const SCENARIO = { type: 'string', describe: 'A JSON or YAML scenario file' } as const;
const TAKES_A_COMMAND = ['exec', 'hunt', 'init'];
const RUNS_GUESTS = [...TAKES_A_COMMAND, 'run', 'replay', 'shrink', 'worker'];

function refuseRepeats(options: Record<string, unknown>): true {
  const lists = ['_', 'write-through', 'writeThrough', 'allow', 'kind', 'node', 'scenarios'];
  const repeated = Object.keys(options).find((name) => Array.isArray(options[name]) && !lists.includes(name));
  if (repeated) throw new UsageError(`--${repeated} is given twice; give it once`);
  return true;
}

/** yargs lays out the help text before every command, in case the command asks for it. That takes 15 ms, and none does. */
function withoutHelpCache(parser: Argv): Argv {
  const internals = parser as Argv & { getInternalMethods(): { getUsageInstance(): object } };
  Object.assign(internals.getInternalMethods().getUsageInstance(), { cacheHelpMessage() {} });
  return parser;
}

function describeCommands(
  parser: Argv,
  guestCommand: string[],
  perform: (work: () => Promise<number> | number) => void,
): Argv {
  return parser
    .command(
      'exec',
      'Run one command, and all that it spawns, as one simulated node',
      (command) =>
        command
          .usage('weft-exec [options] -- COMMAND...')
          .options({ ...SHAPING, ...REACHING_OUT, ...RUNNING })
          .example('weft-exec -- node server.js', 'Then reach it with curl')
          .example('weft-exec --seed 7 --net loss=0.2 -- npm test', 'The same losses each time'),
      (options) => perform(() => execCommand(guestCommand, options)),
    )
    .command(
      'run <scenario>',
      'Run a scenario once',
      (command) =>
        command
          .positional('scenario', { ...SCENARIO, demandOption: true })
          .options({ ...SHAPING, ...REACHING_OUT, ...RUNNING, ...JSON_OUTPUT })
          .option('verbose', flag("Show the nodes' output as it comes"))
          .example('weft run cluster.json --seed 7 --chaos all', ''),
      (options) => perform(() => runCommand(options.scenario, options)),
    )
    .command(
      'hunt [scenario]',
      'Try many seeds, stop at the first failure and shrink it',
      (command) =>
        command
          .usage('weft hunt SCENARIO [options]\nweft hunt [options] -- COMMAND...')
          .positional('scenario', SCENARIO)
          .options({ ...SHAPING, ...RUNNING, ...JSON_OUTPUT })
          .options({
            seeds: text('Which seeds, both ends included, such as 1..500'),
            budget: text('How much wall time to search for [default: 60s, or no limit with --seeds]'),
            jobs: text('How many seeds at once [default: one for each core]'),
            match: text('Hunt for a log line that matches this regular expression'),
            'keep-going': flag('Go on after a failure, and group failures by cause'),
            'crash-points': flag('Cut the power after each call that changes the disk'),
            snapshots: flag('--no-snapshots starts every seed cold'),
            shrink: flag('--no-shrink keeps the failure as it was found'),
            queue: text('Let workers try the seeds, through the Redis server at this URL'),
            junit: text('Also write the result to this file, as JUnit XML'),
          })
          .example('weft hunt cluster.json --budget 5m', '')
          .example('weft hunt --chaos reset,latency -- node test.js', ''),
      (options) => perform(() => huntCommand(guestCommand, options)),
    )
    .command(
      'replay <run>',
      'Run a run folder again, and compare digests',
      (command) =>
        command
          .positional('run', RUN)
          .options({ ...RUNNING, ...JSON_OUTPUT })
          .option('verbose', flag("Show the nodes' output as it comes"))
          .options({
            inspect: { ...text('Hold this node for Chrome DevTools or VS Code'), conflicts: ['out', 'json'] },
            at: { ...text('The virtual time at which to hold it [default: its start]'), implies: 'inspect' },
            'inspect-port': { ...text('The port on 127.0.0.1 for the debugger [default: 9229]'), implies: 'inspect' },
          })
          .example('weft replay found/failure', 'After a fix: is the failure gone?')
          .example('weft replay found/failure --inspect api --at 2.5s', ''),
      (options) => perform(() => replayCommand(options.run, options)),
    )
    .command(
      'shrink <run>',
      'Cut a failing run down to the faults that matter',
      (command) =>
        command
          .positional('run', RUN)
          .options({ ...RUNNING, ...JSON_OUTPUT, budget: text('How much wall time to spend [default: 60s]') })
          .example('weft shrink big-failure --out small-failure', ''),
      (options) => perform(() => shrinkCommand(options.run, options)),
    )
    .command(
      'report <run>',
      "Write a run's HTML page",
      (command) =>
        command
          .positional('run', RUN)
          .option('at', text('Run it again, to show the detail that led up to this virtual time [default: the end]'))
          .example('weft report found/failure', ''),
      (options) => perform(() => reportCommand(options.run, options)),
    )
    .command(
      'pcap <run>',
      'Run a run folder again, and write its packets for Wireshark',
      (command) =>
        command
          .positional('run', RUN)
          .option('out', text('The file to write [default: packets.pcapng in the run folder]'))
          .example('weft pcap found/failure --out failure.pcapng', ''),
      (options) => perform(() => pcapCommand(options.run, options)),
    )
    .command(
      'trace <run>',
      "Print a run's calls, signals and faults",
      (command) =>
        command
          .positional('run', RUN)
          .options({
            node: { ...text('Only this node'), array: true, nargs: 1 },
            kind: {
              ...text('Only these kinds: syscall names, start, exit, signal, fault, heal, input'),
              array: true,
              nargs: 1,
            },
            from: text('Only from this virtual time'),
            to: text('Only up to this virtual time'),
          })
          .example('weft trace found/failure --node db --kind fsync,rename --from 2s', ''),
      (options) => perform(() => traceCommand(options.run, options)),
    )
    .command(
      'validate <scenario>',
      'Check a scenario without running it, and print it normalised',
      (command) =>
        command.positional('scenario', { ...SCENARIO, demandOption: true }).example('weft validate cluster.yaml', ''),
      (options) => perform(() => validateCommand(options.scenario)),
    )
    .command(
      'check <history>',
      'Check a recorded history for linearizability',
      (command) =>
        command
          .positional('history', { type: 'string', demandOption: true, describe: 'A JSON Lines file' })
          .option('model', { ...text('register, kv, or a module that exports init and step'), demandOption: true })
          .options({ ...JSON_OUTPUT, budget: text('How many search steps before the answer is "unknown"') })
          .example('weft check --model kv history.jsonl', ''),
      (options) => perform(() => checkCommand(options)),
    )
    .command(
      'worker [scenarios..]',
      'Take seeds from a shared queue, for the project in this folder',
      (command) =>
        command
          .positional('scenarios', {
            type: 'string',
            array: true,
            describe: 'Only these [default: any in the project]',
          })
          .options({
            queue: { ...text('The URL of the Redis server that hunts use'), demandOption: true },
            jobs: text('How many seeds at once [default: one for each core]'),
            'project-path': text("This folder's path on the hunt's machine, if it is another"),
          })
          .example('weft worker --queue redis://ci-redis:6379', ''),
      (options) => perform(() => workerCommand(options)),
    )
    .command(
      'init',
      'Write a working scenario for the project in this folder',
      (command) =>
        command
          .usage('weft init [-- COMMAND...]')
          .options(JSON_OUTPUT)
          .example('weft init', 'For the start script, or else the tests')
          .example('weft init -- node api.js', ''),
      (options) => perform(() => initCommand(guestCommand, options)),
    )
    .command(
      'doctor',
      'Say whether this machine and this Node are supported',
      (command) => command.options(JSON_OUTPUT).example('weft doctor', ''),
      (options) => perform(() => doctorCommand(options)),
    );
}

export async function runCommandLine(args: string[]): Promise<number> {
  // yargs must not see the guest's words: it would turn 1.10 into 1.1.
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const [own, guestCommand] = [args.slice(0, split), args.slice(split + 1)];
  if (guestCommand.length > 0 && !TAKES_A_COMMAND.includes(own[0] ?? '')) {
    throw new UsageError('only `weft exec`, `weft hunt` and `weft init` take a command after "--"');
  }
  const hint = own[0] === 'exec' ? 'the command goes after "--", as in: weft-exec -- node app.js' : 'see weft --help';

  let work: (() => Promise<number> | number) | undefined;
  await describeCommands(withoutHelpCache(yargs()), guestCommand, (chosen) => (work = chosen))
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
    .completion('completion', 'Print a script for shell completion')
    .demandCommand(1, 'name a command')
    .recommendCommands()
    .strict()
    .check(refuseRepeats)
    .wrap(110)
    .exitProcess(false)
    .fail((message, error) => {
      throw error instanceof UsageError ? error : new UsageError(`${message}; ${hint}`);
    })
    .parseAsync(own);
  if (work && RUNS_GUESTS.includes(own[0]!)) requireSupportedPlatform();
  return work?.() ?? 0;
}
