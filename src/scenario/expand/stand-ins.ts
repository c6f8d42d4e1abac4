// Each host of `stand_ins` becomes a node of that name, which ends TLS and passes the requests on to the mock.
import { isIP } from 'node:net';
import { STAND_IN_PATH } from '../../wire/stand-in.ts';
import { parseNodePort } from '../keys/container.ts';
import { type Expansion, nameOf, type WrittenNode } from './written.ts';

export const withStandIns: Expansion = (file) => {
  const { nodes = [] } = file.value;
  const names = nodes.map((node, index) => ({ id: node.node_id ?? index, name: nameOf(node, index), workload: false }));
  const standIns = new Map<string, WrittenNode & Required<Pick<WrittenNode, 'args' | 'start_after'>>>();
  const targets: string[] = [];
  for (const [key, value] of file.get('stand_ins')?.entries() ?? []) {
    const url = URL.canParse(key.value) ? new URL(key.value) : undefined;
    if (
      !url ||
      !/^https?:$/.test(url.protocol) ||
      url.href !== `${url.origin}/` ||
      isIP(url.hostname.replace(/^\[|\]$/g, ''))
    ) {
      return key.fail(
        `"${key.value}" is not an address with a host name and no path; write it like "https://api.example.com"`,
      );
    }
    const { node, port } = value.read((written) => parseNodePort(written as string, names));
    const { hostname: name, origin } = url;
    const usual = { name, program: 'node', args: [STAND_IN_PATH], cwd: '/', stand_in: true, start_after: [] };
    const standIn = standIns.get(name) ?? standIns.set(name, usual).get(name)!;
    standIn.args.push(`${origin}=${names[node]!.name}:${port}`);
    standIn.start_after.push(`${names[node]!.name}:${port}`);
    targets.push(names[node]!.name);
  }
  if (standIns.size === 0) return file.value;

  // A third party is there from the start, except for what its mock itself waits for.
  const earlier = new Set(targets);
  for (const name of earlier) {
    const { start_after = [] } = nodes[names.findIndex((each) => each.name === name)] ?? {};
    for (const awaited of start_after) earlier.add(awaited.split(':')[0]!.trim());
  }
  const waiting = nodes.map((node, index) =>
    earlier.has(names[index]!.name) || earlier.has(`${names[index]!.id}`)
      ? node
      : { ...node, start_after: [...(node.start_after ?? []), ...standIns.keys()] },
  );
  return { ...file.value, nodes: [...waiting, ...standIns.values()] };
};
