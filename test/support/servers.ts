// Real programs on the host's loopback, which last as long as the test that starts them.
import type { Test } from 'tap';
import { type CommandOptions, type Running, startCommand } from './command.ts';
import { temporaryFolder } from './folders.ts';
import { freePort } from './ports.ts';

export function startUntilTeardown(t: Test, command: string[], options?: CommandOptions): Running {
  const running = startCommand(command, { timeoutMs: 600_000, ...options });
  t.teardown(async () => {
    running.child.kill('SIGKILL');
    await running.ended;
  });
  return running;
}

export async function startRedis(t: Test): Promise<Running & { port: number }> {
  const port = await freePort();
  const command = ['redis-server', '--bind', '127.0.0.1', '--port', `${port}`, '--save', ''];
  const server = startUntilTeardown(t, command, { cwd: temporaryFolder() });
  await server.printed(/Ready to accept/);
  return { ...server, port };
}
