// The scenario's workload: the run fails if this exits non-zero. Replace its request with your own traffic and checks.
import { setTimeout as sleep } from 'node:timers/promises';

const url = process.argv[2];
// Virtual time, which passes as fast as the nodes allow. The scenario's faults are over after 30 seconds.
const DURATION_MS = 60_000;

let bestStatus = Infinity;

/** Makes one request, and returns what was wrong with it, if anything. */
async function findProblem() {
  try {
    const response = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(5000) });
    await response.arrayBuffer();
    bestStatus = Math.min(bestStatus, response.status);
    return response.status < 500 ? undefined : `status ${response.status}`;
  } catch (error) {
    return error.cause?.code ?? error.message;
  }
}

let problem;
while (performance.now() < DURATION_MS) {
  const before = problem;
  problem = await findProblem();
  if (problem !== before) console.log(`${url}: ${problem ?? 'answers'}`);
  await sleep(1000);
}

// Requests may fail during a fault, but the server has to recover.
if (problem) {
  console.error(`FAIL: ${url} does not answer after the faults have ended: ${problem}`);
  process.exit(1);
}
if (bestStatus >= 400) {
  console.error(
    `FAIL: every request for ${url} got an error, such as ${bestStatus}; ask for a path that does real work`,
  );
  process.exit(1);
}
