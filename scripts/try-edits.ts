// Saves a failure of each case, and sees that replay says "gone" after its real fix, and after nothing else.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { temporaryFolder } from '../test/support/folders.ts';
import { weft, weftHunt } from '../test/support/weft.ts';

interface Written {
  nodes: { name: string; program: string; args: string[]; env: object; cwd: string; workload: boolean }[];
}

const PATIENT = { timeoutMs: 3_600_000 };
const TALK = `((port, host, text) => require('node:net').connect(port, host).on('error', () => {}).unref().end(text).resume())`;

/** Each runs before the program. `peer` is a port and a host that the program itself talks to, if it has one. */
const EDITS: Record<string, (peer: string) => string> = {
  write: () => `try { require('node:fs').writeFileSync('app.pid', String(process.pid)); } catch {}`,
  query: (peer) => `${TALK}(${peer}, '');`,
  request: () => `require('node:http').createServer((_, reply) => reply.end()).listen(0, function () {
    require('node:http').get({ port: this.address().port, agent: false }, (reply) => reply.resume()).on('error', () => {}).on('close', () => this.close()).setTimeout(1000, function () { this.destroy(); });
  }).unref();`,
  random: () => `Array.from({ length: 30 }, Math.random);`,
  import: () => `require('node:zlib'); require('node:crypto').randomUUID(); require('node:tls');`,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { node: { type: 'string' } },
});
const [casesFolder, ...chosen] = positionals;

async function validated(path: string): Promise<Written> {
  return JSON.parse((await weft(['validate', path])).stdout) as Written;
}

async function replay(folder: string, env: Record<string, string> = {}) {
  const { stdout, stderr, wallMs } = await weft(['replay', folder, '--json'], {
    ...PATIENT,
    env,
    cwd: temporaryFolder(),
  });
  if (stdout === '') throw new Error(stderr);
  const { finding, tried } = JSON.parse(stdout) as { finding: string; tried: number };
  return { finding, text: `${finding} (${tried}, ${(wallMs / 1000).toFixed(1)} s)` };
}

async function whileEdited<Result>(paths: string[], edit: (text: string) => string, work: () => Promise<Result>) {
  const originals = paths.map((path) => readFileSync(path, 'utf8'));
  paths.forEach((path, at) => writeFileSync(path, edit(originals[at]!)));
  return work().finally(() => paths.forEach((path, at) => writeFileSync(path, originals[at]!)));
}

async function tryCase(folder: string): Promise<string[]> {
  const scenarioIn = (name: string) =>
    join(
      folder,
      readdirSync(folder).find((file) => file.startsWith(`${name}.`))!,
    );
  const { summary, out } = await weftHunt([scenarioIn('buggy'), '--budget', '10m'], PATIENT);
  if (!summary?.failure) throw new Error(`no failure was found in ${folder}`);
  const { folder: failure } = summary.failure;
  const buggy = await validated(scenarioIn('buggy'));
  const fixed = await validated(scenarioIn('fixed'));
  const mended = buggy.nodes.filter((node, at) => JSON.stringify(node) !== JSON.stringify(fixed.nodes[at]));
  const programs = [...new Set(mended.map(({ args }) => join(folder, args[0]!)))];
  const [, host = 'localhost', port = '9'] = /"start_after":\["([\w-]+):(\d+)/.exec(JSON.stringify(mended)) ?? [];

  const unrelated = [];
  for (const [name, edit] of Object.entries(EDITS)) {
    const own = join(folder, `${name}.edit.js`);
    const code = existsSync(own) ? readFileSync(own, 'utf8') : edit(`${port}, '${host}'`);
    unrelated.push(
      await whileEdited(
        programs,
        (text) => `${code}\n${text}`,
        () => replay(failure),
      ),
    );
  }
  if (values.node) {
    unrelated.push(await replay(failure, { PATH: [dirname(values.node), process.env.PATH].join(delimiter) }));
  }
  const withFix = (text: string) => {
    const schedule = JSON.parse(text) as Written;
    const nodes = schedule.nodes.map((node, at) => ({
      ...node,
      args: fixed.nodes[at]!.args,
      env: fixed.nodes[at]!.env,
    }));
    return JSON.stringify({ ...schedule, nodes });
  };
  const afterFix = await whileEdited([join(failure, 'schedule.json')], withFix, () => replay(failure));
  if (unrelated.some(({ finding }) => finding === 'gone') || afterFix.finding !== 'gone') process.exitCode = 1;
  rmSync(out, { recursive: true });
  return [...unrelated, afterFix].map(({ text }) => text);
}

async function main(): Promise<void> {
  const hasCase = (name: string) =>
    ['json', 'yaml'].some((type) => existsSync(join(casesFolder!, name, `buggy.${type}`)));
  const columns = ['Case', ...Object.keys(EDITS), ...(values.node ? ['another Node'] : []), 'the fix'];
  console.log(`| ${columns.join(' | ')} |\n|${' --- |'.repeat(columns.length)}`);
  for (const name of chosen.length > 0 ? chosen : readdirSync(casesFolder!).filter(hasCase)) {
    console.log(`| ${[name, ...(await tryCase(resolve(casesFolder!, name)))].join(' | ')} |`);
  }
}

if (casesFolder) void main();
else {
  console.error('usage: npm run edits -- FOLDER [CASE...] [--node OTHER-NODE]');
  console.error('The files are edited in place and put back. NAME.edit.js in a case replaces the edit of that name.');
  process.exitCode = 2;
}
