// node weft-stand-in.cjs ADDRESS=NODE:PORT...: answers at each address, and passes its bytes on in clear.
import { readFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import { STAND_IN_KEYS_PATH, type StandInKeys } from '../wire/stand-in.ts';
import { certificateFor } from './certificate.ts';

const { authorityKey, serverKey } = JSON.parse(readFileSync(STAND_IN_KEYS_PATH, 'utf8')) as StandInKeys;

/** However one side ends, the other ends in the same way. */
function relay(wire: Socket, host: string, port: number, secureContext: SecureContext | undefined): void {
  const client = secureContext
    ? new TLSSocket(wire, { isServer: true, secureContext, ALPNProtocols: ['http/1.1'] })
    : wire;
  const mock = connect({ host, port, allowHalfOpen: true, noDelay: true });
  client.pipe(mock).pipe(client);
  client.on('error', () => mock.resetAndDestroy());
  client.on('close', () => mock.destroySoon());
  mock.on('error', () => wire.resetAndDestroy());
}

for (const pair of process.argv.slice(2)) {
  const [address = '', target = ''] = pair.split('=');
  const { protocol, hostname, port } = new URL(address);
  const [host = '', targetPort] = target.split(':');
  const isSecure = protocol === 'https:';
  const context = isSecure
    ? createSecureContext({ key: serverKey, cert: certificateFor(serverKey, authorityKey, hostname) })
    : undefined;
  createServer({ allowHalfOpen: true, noDelay: true }, (wire) => relay(wire, host, Number(targetPort), context)).listen(
    Number(port) || (isSecure ? 443 : 80),
  );
}
