// Each service of a Compose project becomes a node, after the scenario's own. One of those with its name adds to it.
import { resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { type Expansion, nameOf, withRemarks, type WrittenNode } from '../expand/written.ts';
import { type Project, readProject, type Service } from './project.ts';
import { nodeFor, replicasOf } from './service.ts';
import { unhonouredIn } from './unhonoured.ts';

function overlaid(node: WrittenNode, own: WrittenNode = {}): WrittenNode {
  const mounts = own.mounts && { mounts: [...(node.mounts ?? []), ...own.mounts] };
  return { ...node, ...(own.program && { args: [] }), ...own, env: { ...node.env, ...own.env }, ...mounts };
}

function aliasesOf(name: string, service: Service, { services }: Project): string[] {
  const linked = Object.values(services).flatMap(({ links = [] }) =>
    links.flatMap((link) => (link.startsWith(`${name}:`) ? link.slice(name.length + 1) : [])),
  );
  const inNetworks = Object.values(service.networks ?? {}).flatMap((network) => network?.aliases ?? []);
  return [...new Set([name, service.hostname ?? name, service.container_name ?? name, ...inNetworks, ...linked])];
}

function hostsOf(project: Project, taken: string[]): Record<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const [name, service] of Object.entries(project.services)) {
    for (const alias of aliasesOf(name, service, project)) {
      hosts.set(alias, [...(hosts.get(alias) ?? []), ...replicasOf(name, service)]);
    }
  }
  return Object.fromEntries([...hosts].filter(([alias, nodes]) => nodes.length > 0 && !taken.includes(alias)));
}

/** A node of the scenario's own finds the stack as a program on the host would after `docker compose up --wait`. */
function besideStack(node: WrittenNode, { services }: Project, made: Map<string, WrittenNode>): WrittenNode {
  const all = Object.entries(services).flatMap(([name, service]) =>
    replicasOf(name, service).map((replica) => ({ replica, ...service })),
  );
  const published = all.flatMap(({ replica, ports = [] }) =>
    ports.flatMap(({ published = '', target, protocol = 'tcp' }) =>
      protocol === 'tcp' && /^[1-9]\d*$/.test(published) ? [[published, `${replica}:${target}`] as const] : [],
    ),
  );
  const waits = all.flatMap(({ replica, ports }) => {
    const { job, ready, workload } = made.get(replica)!;
    return workload ? [] : (job ?? ready ?? ports) ? replica : `${replica}:started`;
  });
  return {
    ...(node.workload && { start_after: waits }),
    ...node,
    forwards: { ...Object.fromEntries(published), ...node.forwards },
  };
}

export const withCompose: Expansion = (file, baseDir) =>
  file.get('compose')?.read((files) => {
    const { project, warnings } = readProject([files].flat().map((path) => resolve(baseDir, path)));
    const { nodes: given = [], hosts } = file.value;
    const ownOf = (name: string) => given.find((node, index) => nameOf(node, index) === name);
    const made = new Map<string, WrittenNode>();
    const checkouts: string[] = [];
    const remarks = warnings.map((warning) => `compose: ${warning}`);
    for (const [name, service] of Object.entries(project.services)) {
      for (const replica of replicasOf(name, service)) {
        const own = ownOf(replica) ?? ownOf(name);
        try {
          const { node, isCheckout } = nodeFor(name, project, own);
          made.set(replica, { ...overlaid(node, own), name: replica });
          if (isCheckout) checkouts.push(replica);
          const unhonoured = unhonouredIn(name, service, project, node.image !== undefined);
          if (unhonoured.length > 0) remarks.push(`compose: ${name}: Weft does not honour ${unhonoured.join(', ')}`);
        } catch (error) {
          throw error instanceof UsageError ? new UsageError(`${name}: ${error.message}`) : error;
        }
      }
    }
    if (checkouts.length > 0) {
      remarks.push(
        `compose: your checkout runs on this machine's Node, with no build step, for ${checkouts.join(', ')}; give such a node an "image" to run that instead`,
      );
    }
    const own = given.flatMap((node, index) => {
      const name = nameOf(node, index);
      const service = Object.hasOwn(project.services, name) ? project.services[name] : undefined;
      return (
        made.get(service ? (replicasOf(name, service)[0] ?? '') : name) ??
        (service ? [] : besideStack({ ...node, name }, project, made))
      );
    });
    const nodes = [...new Set([...own, ...made.values()])];
    const aliases = hostsOf(project, nodes.map(nameOf));
    return withRemarks({ ...file.value, nodes, hosts: { ...aliases, ...hosts } }, remarks);
  }) ?? file.value;
