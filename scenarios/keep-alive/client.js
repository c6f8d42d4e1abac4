// Checks the server's health a little more often than the server closes idle connections.
// With RETRY set it applies the fix: a request that fails on a reused connection is sent again.
import { Agent, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const agent = new Agent({ keepAlive: true });

function checkHealth() {
  return new Promise((resolve, reject) => {
    const request = get('http://api:8080/', { agent }, (response) => response.resume().on('end', resolve));
    request.on('error', (error) =>
      process.env.RETRY && request.reusedSocket ? resolve(checkHealth()) : reject(error),
    );
  });
}

try {
  for (let check = 0; check < 12; check++) {
    await checkHealth();
    await sleep(4900);
  }
  agent.destroy();
} catch (error) {
  console.error(`FAIL: a healthy server gave ${error.code}`);
  process.exit(1);
}
