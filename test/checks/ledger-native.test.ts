// The ledger on the real loopback, without Weft: its bugs are its own, and the judges need no simulator to see them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { createObserver, observeRound } from '../../src/checks/observer.ts';
import { loadScenario } from '../../src/scenario/load.ts';

const TICK_MS = 25;

async function freePorts() {
  const servers = [0, 1, 2, 3].map(() => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function startCluster(t, name) {
  const scenario = loadScenario(packagePath(`scenarios/ledger/${name}.yaml`));
  const folder = mkdtempSync(join(tmpdir(), 'weft-ledger-'));
  const ports = await freePorts();
  const peers = ports.map((port) => `127.0.0.1:${port}`).join();
  const observer = createObserver({ ...scenario.checks, liveness: undefined, rejoin: undefined }, ['a', 'b', 'c', 'd']);
  const cluster = { observer, children: [], output: '' };

  cluster.start = (id) => {
    const { args, cwd } = scenario.nodes[id];
    const local = [`--peers=${peers}`, `--data=${join(folder, String(id))}`, `--tick-ms=${TICK_MS}`];
    const child = spawn(process.execPath, [...args, ...local], {
      cwd,
      stdio: ['ignore', 'pipe', 'inherit'],
      timeout: 60_000,
    });
    child.stdout.on('data', (bytes) => (cluster.output += bytes));
    cluster.children[id] = child;
  };
  cluster.kill = async (id) => {
    if (cluster.children[id].kill('SIGKILL')) await once(cluster.children[id], 'exit');
  };
  cluster.until = async (isDone) => {
    for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(TICK_MS)) {
      const answers = ports.map((port) =>
        fetch(`http://127.0.0.1:${port}/status`)
          .then((response) => response.json())
          .catch(() => undefined),
      );
      const samples = await Promise.all(answers);
      observeRound(observer, { atNs: 0n, nodes: samples.map((sample, id) => ({ name: 'abcd'[id], sample })) });
      if (isDone(samples)) return samples;
    }
    throw new Error(`the cluster never got to ${isDone}`);
  };
  t.teardown(async () => {
    await Promise.all([0, 1, 2, 3].map(cluster.kill));
    rmSync(folder, { recursive: true });
  });
  [0, 1, 2, 3].forEach(cluster.start);
  await cluster.until((samples) => samples.every((sample) => sample?.height > 0));
  return cluster;
}

/** Keeps node d down for several epochs. Returns the slot that the others had reached by then. */
async function outage(cluster) {
  await cluster.kill(3);
  const [before] = await cluster.until(([a]) => a);
  const [after] = await cluster.until(([a]) => a?.epoch > before.epoch + 5);
  cluster.start(3);
  return after.epoch * 3;
}

t.test('the correct ledger goes on without a node, which then catches up', async (t) => {
  const cluster = await startCluster(t, 'correct');
  const slot = await outage(cluster);
  const [, , , d] = await cluster.until(([a, , , d]) => d?.executed > slot && d.height === a?.height);
  t.equal(
    Object.values(d.balances).reduce((sum, balance) => sum + balance),
    0,
  );
  t.equal(cluster.observer.findings.failure, undefined);
  t.notMatch(cluster.output, /fruitless/);
});

t.test('counting certified slots as executed leaves a gap for good', async (t) => {
  const cluster = await startCluster(t, 'certified-as-executed');
  const slot = await outage(cluster);
  const [, , , d] = await cluster.until(([, , , d]) => d?.epoch > slot / 3 + 8);
  t.ok(d.executed < slot);
});

t.test('a hasty catch-up calls each useful round fruitless', async (t) => {
  const cluster = await startCluster(t, 'hasty-catch-up');
  const slot = await outage(cluster);
  cluster.output = '';
  await cluster.until(([, , , d]) => d?.executed > slot);
  t.ok(cluster.output.match(/fruitless/g).length >= 4);
});

t.test('sending before journalling gives one transfer two payments', async (t) => {
  const cluster = await startCluster(t, 'send-before-journal');
  const { findings } = cluster.observer;
  const sequenceOf = (d) => d?.transfers.findLast(({ author }) => author === 3)?.sequence ?? 0;
  // The kill has to land within a few ticks of a transfer, which a busy machine can miss.
  for (let tries = 0; tries < 10 && !findings.failure; tries++) {
    const [, , , before] = await cluster.until(([, , , d]) => d);
    await cluster.until(([, , , d]) => findings.failure || sequenceOf(d) > sequenceOf(before));
    await cluster.kill(3);
    cluster.start(3);
  }
  t.match(findings.failure, { check: 'safety', message: /\/payment at \/author, \/sequence 3, \d+/ });
});
