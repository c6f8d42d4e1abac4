// The scenarios that `weft init` chooses from.
import { quote } from '../../base/quote.ts';

export const CLIENT_FILE = 'weft-client.mjs';
export const STAND_IN_FILE = 'weft-stand-in.mjs';

export interface Draft {
  description: string;
  compose?: string;
  nodes: object[];
  stand_ins?: Record<string, string>;
  network?: object;
  chaos: { kinds: string[]; until: string; at_most?: Record<string, string> };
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

/** A stack's tests expect no errors, so these faults only make it slow. */
export function stackTestsDraft(compose: string, command: string[]): Draft {
  return {
    description: 'The tests pass on a stack that is slow, and whose messages arrive in pieces',
    compose,
    nodes: [{ ...nodeFor(command), name: 'weft-tests', workload: true }],
    chaos: { kinds: ['latency', 'split', 'slow-io', 'slow-cpu'], until: '30s', at_most: { latency: '100ms' } },
    until: '1h',
  };
}

export function stackClientDraft(compose: string, url: string): Draft {
  const nodes = [{ name: 'weft-client', program: 'node', args: [CLIENT_FILE, url], workload: true }];
  return { ...RECOVERS, compose, nodes, until: '10m' };
}

export function withStandIns(draft: Draft, hosts: string[]): Draft {
  const nodes = [...draft.nodes, { name: 'stand-in', program: 'node', args: [STAND_IN_FILE] }];
  return { ...draft, nodes, stand_ins: Object.fromEntries(hosts.map((host) => [`https://${host}`, 'stand-in:8080'])) };
}

/** For a server that listens only on its own `localhost`, so that the client has to share its node. */
export function localServerDraft(command: string[], port: number): Draft {
  const both = `${command.map(quote).join(' ')} & exec node ${CLIENT_FILE} http://localhost:${port}/`;
  return { nodes: [{ ...nodeFor(['sh', '-c', both]), workload: true }], network: { loopback: true }, ...RECOVERS };
}
