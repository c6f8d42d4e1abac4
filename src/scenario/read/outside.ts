import { UsageError } from '../../base/errors.ts';
import type { Field } from '../../spec/field.ts';
import { type HostPort, parseHostPort, parsePort } from '../../spec/host-port.ts';
import { findNode, type NodeNames } from '../../spec/node-reference.ts';
import type { PublishedPort, Scenario } from '../../spec/scenario.ts';
import type { ScenarioFile } from '../format/scenario.ts';

function parsePublished(written: string, nodes: NodeNames): PublishedPort {
  const [port, node, hostPort = port, extra] = written.split(':').reverse();
  if (node === undefined || extra !== undefined) {
    throw new UsageError(`"${written}" is not a node and a port; write it like "web:8080", or "9000:web:8080"`);
  }
  return { node: findNode(node.trim(), nodes), port: parsePort(port!), hostPort: parsePort(hostPort!) };
}

export function parseService(written: string, { nodes, hosts }: Pick<Scenario, 'nodes' | 'hosts'>): HostPort {
  const service = parseHostPort(written);
  if ([...nodes.map(({ name }) => name), ...Object.keys(hosts)].some((name) => name.toLowerCase() === service.host)) {
    throw new UsageError(`"${service.host}" names a simulated node; name the real service by its address`);
  }
  return service;
}

/** The keys that open a scenario to the host. */
export function readOutside(
  file: Field<ScenarioFile>,
  names: Pick<Scenario, 'nodes' | 'hosts'>,
): Pick<Scenario, 'live' | 'publish' | 'allow'> {
  const publish: PublishedPort[] = [];
  for (const item of file.get('publish')?.items() ?? []) {
    const published = item.read((written) => parsePublished(written, names.nodes));
    if (publish.some(({ hostPort }) => hostPort === published.hostPort)) {
      item.fail(`the host's port ${published.hostPort} is given twice; put another in front, as in "9000:web:8080"`);
    }
    publish.push(published);
  }
  const allow = (file.get('allow')?.items() ?? []).map((item) => item.read((written) => parseService(written, names)));
  return {
    live: file.value.live,
    publish: publish.length > 0 ? publish : undefined,
    allow: allow.length > 0 ? allow : undefined,
  };
}
