import { readFileSync } from 'node:fs';
import { release } from 'node:os';
import { EXIT } from '../../base/exit-status.ts';
import { atLeast, glibcVersion, USE_A_CONTAINER } from '../../base/platform.ts';
import { addon } from '../../host/addon.ts';
import { Launcher } from '../../record/launcher.ts';
import { setupFor } from '../../record/surroundings.ts';
import { withSeeds } from '../../run/schedule.ts';
import { scenarioFromCommand } from '../../scenario/command.ts';
import { defineCommand } from '../command.ts';
import { JSON_OUTPUT } from '../options.ts';
import { answer } from '../output.ts';

const TRIAL = `new (require('worker_threads').Worker)('', { eval: true });
require('child_process').execFileSync('/bin/sh', ['-c', ':']);
setTimeout(() => console.log(Math.random(), Date.now()), 86400e3);`;

interface Finding {
  ok: boolean;
  text: string;
}

const judge = (ok: boolean, found: string, remedy: string): Finding => ({
  ok,
  text: ok ? found : `${found}: ${remedy}`,
});

function inspectMachine(): Finding[] {
  const platform = judge(
    process.platform === 'linux' && process.arch === 'x64',
    `${process.platform} on ${process.arch}`,
    USE_A_CONTAINER,
  );
  if (!platform.ok) return [platform];
  const glibc = glibcVersion();
  return [
    platform,
    judge(atLeast(release(), 5, 11), `kernel ${release()}`, 'Syscall User Dispatch needs Linux 5.11 or later'),
    judge(glibc !== undefined, glibc ? `glibc ${glibc}` : 'no glibc', USE_A_CONTAINER),
    judge(
      /\bfsgsbase\b/.test(readFileSync('/proc/cpuinfo', 'utf8')),
      "the CPU's FSGSBASE instructions",
      'they are missing; give the VM the host CPU type',
    ),
    judge(atLeast(process.versions.node, 20, 17), `Node ${process.versions.node}`, 'install Node 20.17 or later'),
  ];
}

async function tryAGuest(): Promise<Finding> {
  const what = 'a trial of threads, a child process and a virtual day, run twice';
  try {
    addon();
    const schedule = withSeeds(scenarioFromCommand([process.execPath, '-e', TRIAL], '/', { seed: '1', until: '2d' }));
    const launcher = new Launcher(setupFor(schedule, { env: {}, notice() {} }, []));
    const first = await launcher.run(schedule);
    const second = await launcher.run(schedule);
    if (first.verdict !== 'passed') return judge(false, what, `${first.reason}; try another build of Node`);
    return judge(
      first.digest === second.digest,
      what,
      'the digests differ; try another build of Node, and please report it',
    );
  } catch (error) {
    return judge(
      false,
      what,
      `${(error as Error).message.split(';')[0]}; a sandbox such as gVisor may forbid what the shim needs`,
    );
  }
}

export const doctorCommand = defineCommand({
  syntax: 'doctor',
  summary: 'Say whether this machine and this Node are supported',
  accepts: JSON_OUTPUT,
  examples: [['weft doctor']],
  async perform(options) {
    const findings = inspectMachine();
    if (findings.every(({ ok }) => ok)) findings.push(await tryAGuest());
    const supported = findings.every(({ ok }) => ok);
    const lines = findings.map(({ ok, text }) => `${ok ? 'ok     ' : 'PROBLEM'} ${text}`);
    answer(options, { supported, findings }, [...lines, `This machine is ${supported ? '' : 'not '}supported.`]);
    return supported ? EXIT.passed : EXIT.failed;
  },
});
