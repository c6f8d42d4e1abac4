import { startCommand } from '../../test/support/command.ts';
import { freePort } from '../../test/support/ports.ts';
import { comparePair, LOOPBACK, ONE_CORE, type Pair, runPairNatively } from '../compare.ts';
import { guest, PATIENT } from '../guest.ts';
import { type Row, timeRatio } from '../row.ts';

function httpPair(requests: number, connections: number): Pair {
  return {
    server: (host, port) => guest('http-server.cjs', host, port),
    client: (host, port) => guest('http-client.cjs', host, port, requests, connections),
  };
}

/** What a tool that only relays bytes would cost. */
async function proxiedMs(pair: Pair): Promise<number> {
  const upstreamPort = await freePort();
  const upstream = startCommand(pair.server(LOOPBACK, upstreamPort), PATIENT);
  try {
    await upstream.printed(/ready/);
    const server: Pair['server'] = (host, port) => guest('tcp-proxy.cjs', host, port, upstreamPort);
    return (await runPairNatively({ ...pair, server })).wallMs;
  } finally {
    upstream.child.kill();
    await upstream.ended;
  }
}

export const networkRows: Row[] = [
  {
    name: 'http',
    work: (size) => `${size} sequential keep-alive requests between two nodes`,
    smallSize: 3000,
    target: 'at most 1.0x, with 3 crossings a request',
    async measure(requests) {
      const pair = httpPair(requests, 1);
      const { figure, run, nativeMs } = await comparePair(pair);
      const { crossings } = run.result;
      return [
        figure,
        { label: 'crossings a request', value: crossings / requests, unit: '', detail: `${crossings} with start-up` },
        { label: 'a plain TCP proxy', ...timeRatio(await proxiedMs(pair), nativeMs, 'native') },
      ];
    },
  },
  {
    name: 'connections',
    work: (size) => `${size} requests over 1000 concurrent connections`,
    smallSize: 5000,
    target: 'at most 1.1x',
    measure: async (requests) => [(await comparePair({ ...httpPair(requests, 1000), through: ONE_CORE })).figure],
  },
  {
    name: 'bulk',
    work: (size) => `${size} MiB over TCP`,
    // The large size is just over 1 GiB.
    smallSize: 103,
    target: 'at most 1.5x',
    async measure(sizeMebibytes) {
      const { figure } = await comparePair({
        server: (host, port) => guest('sink.cjs', host, port),
        client: (host, port) => guest('source.cjs', host, port, sizeMebibytes),
      });
      return [figure];
    },
  },
];
