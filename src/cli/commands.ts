import { parseArgs } from 'node:util';
import { execCommand } from './commands/exec.ts';
import { runCommand } from './commands/run.ts';

export async function runCommandLine(args: string[]): Promise<number> {
  const split = args.indexOf('--');
  const command = split < 0 ? [] : args.slice(split + 1);
  const s = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    args: split < 0 ? args : args.slice(0, split),
    allowPositionals: true,
    options: {
      seed: s,
      'boot-seed': s,
      net: s,
      disk: s,
      skew: s,
      chaos: s,
      until: s,
      'start-time': s,
      'spin-limit': s,
      out: s,
      transport: s,
      live: { type: 'boolean' },
      'no-live': { type: 'boolean' },
      'write-through': { type: 'string', multiple: true },
    },
  });
  const options = {
    ...values,
    bootSeed: values['boot-seed'],
    startTime: values['start-time'],
    spinLimit: values['spin-limit'],
    writeThrough: values['write-through'],
    live: values['no-live'] ? false : values.live,
    transport: values.transport as 'socket',
  };
  return positionals[0] === 'exec' ? execCommand(command, options) : runCommand(positionals[1]!, options);
}
