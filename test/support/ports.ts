import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

/** Takes a port of the host's loopback, until the server is closed. */
export async function holdPort(): Promise<{ port: number; server: Server }> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { port: (server.address() as AddressInfo).port, server };
}

export async function freePort(): Promise<number> {
  const { port, server } = await holdPort();
  await once(server.close(), 'close');
  return port;
}
