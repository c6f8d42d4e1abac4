// The scenarios that `weft init` chooses from.
import { quote } from '../../base/quote.ts';

export const CLIENT_FILE = 'weft-client.mjs';

export interface Draft {
  description: string;
  nodes: object[];
  network?: object;
  chaos: { kinds: string[]; until: string };
  until: string;
}

export const nodeFor = ([program, ...args]: string[]) => ({ name: 'app', program, args });
/** Many servers read this for the address to listen on. */
export const ON_EVERY_ADDRESS = { HOST: '0.0.0.0' };

/** For a command that ends by itself. These faults delay it or restart it, and should not make it fail. */
export function commandDraft(command: string[]): Draft {
  return {
    description: 'The command succeeds, however slow things are, and also after it was killed',
    nodes: [{ ...nodeFor(command), workload: true }],
    network: { loopback: true },
    chaos: { kinds: ['latency', 'split', 'disk-slow', 'kill'], until: '30s' },
    until: '1h',
  };
}

const RECOVERS = {
  description: 'The server does not crash, and answers again once the faults have ended',
  chaos: { kinds: ['all'], until: '30s' },
  until: '5m',
};

export function serverDraft(command: string[], port: number): Draft {
  const client = { name: 'client', program: 'node', args: [CLIENT_FILE, `http://app:${port}/`] };
  const nodes = [
    { ...nodeFor(command), env: ON_EVERY_ADDRESS },
    { ...client, workload: true, start_after: [`app:${port}`] },
  ];
  return { nodes, ...RECOVERS };
}

/** For a server that listens only on its own `localhost`, so that the client has to share its node. */
export function localServerDraft(command: string[], port: number): Draft {
  const both = `${command.map(quote).join(' ')} & exec node ${CLIENT_FILE} http://localhost:${port}/`;
  return { nodes: [{ ...nodeFor(['sh', '-c', both]), workload: true }], network: { loopback: true }, ...RECOVERS };
}
