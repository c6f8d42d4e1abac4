// The keys that open a scenario to the host.
import { UsageError } from '../../base/errors.ts';
import { formatHostPort, type HostPort, parseHostPort, parsePort } from '../../spec/host-port.ts';
import { optionalKey, refinedKey } from '../../spec/keys.ts';
import { findNode, nameAt } from '../../spec/node-reference.ts';
import { type Context, listOf, scalar, textSchema } from '../../spec/notations.ts';
import type { PublishedPort, Scenario } from '../../spec/scenario.ts';
import { HOSTS } from './names.ts';

function parsePublished(written: string, { nodes }: Context): PublishedPort {
  const [port = '', node, hostPort = port, extra] = written.split(':').reverse();
  if (node === undefined || extra !== undefined) {
    throw new UsageError(`"${written}" is not a node and a port; write it like "web:8080", or "9000:web:8080"`);
  }
  return { node: findNode(node, nodes), port: parsePort(port), hostPort: parsePort(hostPort) };
}

export function parseService(written: string, { nodes, hosts }: Context & Pick<Scenario, 'hosts'>): HostPort {
  const service = parseHostPort(written);
  if ([...nodes.map(({ name }) => name), ...Object.keys(hosts)].some((name) => name.toLowerCase() === service.host)) {
    throw new UsageError(`"${service.host}" names a simulated node; name the real service by its address`);
  }
  return service;
}

const PUBLISHED = scalar(
  textSchema('"NODE:PORT" or "HOST-PORT:NODE:PORT"'),
  parsePublished,
  ({ hostPort, node, port }, { nodes }) => `${hostPort}:${nameAt(node, nodes)}:${port}`,
);

export const PUBLISH = refinedKey(
  optionalKey('publish', listOf(PUBLISHED, "Ports to open on the host's loopback")),
  (ports = [], file) => {
    ports.forEach(({ hostPort }, at) => {
      if (ports.findIndex((other) => other.hostPort === hostPort) === at) return;
      const advice = 'put another in front, as in "9000:web:8080"';
      file.get('publish')?.items()[at]?.fail(`the host's port ${hostPort} is given twice; ${advice}`);
    });
    return ports.length > 0 ? ports : undefined;
  },
);

const SERVICE = scalar(textSchema('"HOST:PORT"'), parseHostPort, formatHostPort);

export const ALLOW = refinedKey(
  optionalKey('allow', listOf(SERVICE, 'Real services that guests may connect to')),
  (services, file, context) => {
    const names = { ...context, hosts: HOSTS.read(file, context) };
    for (const item of file.get('allow')?.items() ?? []) item.read((written) => parseService(written as string, names));
    return services?.length ? services : undefined;
  },
);
