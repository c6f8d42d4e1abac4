// The keys that make a node behave as a container does: its image, its mounts, its readiness and its way of stopping.
import { constants } from 'node:os';
import { UsageError } from '../../base/errors.ts';
import { HTTP } from '../../checks/kinds/sample.ts';
import { regularExpression } from '../../checks/notations.ts';
import { DIGEST } from '../../host/images/cache.ts';
import { signalName } from '../../kernel/signals/numbers.ts';
import { type Keys, keyWithDefault, objectOf, optionalKey, requiredKey } from '../../spec/keys.ts';
import { findNode, nameAt, type NodeNames } from '../../spec/node-reference.ts';
import {
  eitherSchema,
  listOf,
  mapSchema,
  type Notation,
  path,
  positiveDelay,
  refined,
  scalar,
  text,
  textSchema,
  truth,
  whole,
  wideSchema,
  WORD,
} from '../../spec/notations.ts';
import type { Awaited, Mount, NodePort, NodeSpec, Readiness, User } from '../../spec/scenario.ts';
import { parseChoice } from '../../spec/values.ts';

const isPort = (port: number) => Number.isInteger(port) && port >= 1 && port <= 65535;

export function parseNodePort(written: string, nodes: NodeNames): NodePort {
  const [, host = '', digits] = /^(.+):\s*(\d+)\s*$/.exec(written) ?? [];
  if (isPort(Number(digits))) return { node: findNode(host, nodes), port: Number(digits) };
  throw new UsageError(`"${written}" is not a node and a port; write it like "db:6379"`);
}

export const NODE_PORT = scalar(
  textSchema('"NODE:PORT"'),
  (written, { nodes }) => parseNodePort(written, nodes),
  ({ node, port }, { nodes }) => `${nameAt(node, nodes)}:${port}`,
);

export const AWAITED = scalar<Awaited>(
  textSchema('"NODE", "NODE:PORT" or "NODE:started"'),
  (written, { nodes }) => {
    const [, name = written, port] = /^(.+):\s*(.*?)\s*$/.exec(written) ?? [];
    if (port === undefined) return { node: findNode(name, nodes) };
    return port === 'started' ? { node: findNode(name, nodes), port } : parseNodePort(written, nodes);
  },
  ({ node, port }, { nodes }) => nameAt(node, nodes) + (port === undefined ? '' : `:${port}`),
);

const READINESS = refined(
  objectOf<Readiness>(
    {
      command: optionalKey('command', listOf(WORD, 'It runs in the node, and exits with 0 once that is ready', 1)),
      http: optionalKey('http', HTTP),
      log: optionalKey('log', regularExpression('What a line of its log matches once it is ready')),
      everyNs: optionalKey('every', positiveDelay('The pause before each try')),
    },
    'When those that wait for it may start',
  ),
  (ready, field) =>
    [ready.command, ready.http, ready.log].filter(Boolean).length === 1
      ? ready
      : field.fail('give one of "command", "http" and "log"'),
);

const SOURCE = text('An archive, an OCI layout, or a name that the local Docker or Podman knows');
const FOUND_IMAGE = objectOf<NonNullable<NodeSpec['image']>>({
  source: requiredKey('source', SOURCE),
  digest: optionalKey('digest', scalar({ type: 'string', pattern: DIGEST.source }, String)),
});
const IMAGE: typeof FOUND_IMAGE = {
  schema: eitherSchema(SOURCE.schema, FOUND_IMAGE.schema),
  read: (field, context) =>
    typeof field.value === 'string' ? { source: field.value } : FOUND_IMAGE.read(field, context),
  write: (image, context) => (image.digest ? FOUND_IMAGE.write(image, context) : image.source),
};

const ID = whole('A number', 0);
const USER = objectOf<User>(
  {
    uid: requiredKey('uid', ID),
    gid: requiredKey('gid', ID),
    groups: keyWithDefault('groups', listOf(ID, 'Further groups'), []),
  },
  'The numbers that "user" stands for',
);

const MOUNT = objectOf<Mount>({
  at: requiredKey('at', scalar({ type: 'string', pattern: '^/', description: 'An absolute path in the node' }, String)),
  from: optionalKey('from', path("A file or folder of the host's")),
  text: optionalKey('text', scalar({ type: 'string', description: "A file's whole content" }, String)),
  shared: optionalKey('shared', text('Nodes that give one name share the folder')),
});

const FORWARDS: Notation<NonNullable<NodeSpec['forwards']>> = {
  schema: mapSchema(NODE_PORT, 'Ports of its localhost that lead to other nodes, such as { "5432": "db:5432" }'),
  read: (field, context) =>
    field.entries().map(([key, target]) => ({
      from: isPort(Number(key.value)) ? Number(key.value) : key.fail(`"${key.value}" is not a port number`),
      ...NODE_PORT.read(target, context),
    })),
  write: (forwards, context) => Object.fromEntries(forwards.map((each) => [each.from, NODE_PORT.write(each, context)])),
};

const SIGNAL = scalar(
  wideSchema('Such as "SIGINT"'),
  (written) => {
    const names = Object.keys(constants.signals) as NodeJS.Signals[];
    const name = /^\d+$/.test(written)
      ? signalName(Number(written))
      : written
          .trim()
          .toUpperCase()
          .replace(/^(SIG)?/, 'SIG');
    return constants.signals[parseChoice(name, 'signal', names)];
  },
  signalName,
);

type ContainerKey =
  | 'restartsAlways'
  | 'isJob'
  | 'ready'
  | 'stopSignal'
  | 'stopGraceNs'
  | 'image'
  | 'userName'
  | 'user'
  | 'mounts'
  | 'forwards'
  | 'isStandIn';

export const CONTAINER_KEYS: Keys<Pick<NodeSpec, ContainerKey>> = {
  restartsAlways: optionalKey('restart_always', truth('It starts again even after it has exited with 0')),
  isJob: optionalKey('job', truth('It is ready once it has exited with 0')),
  ready: optionalKey('ready', READINESS),
  stopSignal: optionalKey('stop_signal', SIGNAL),
  stopGraceNs: optionalKey('stop_grace', positiveDelay('How long chaos gives it to stop')),
  image: optionalKey('image', IMAGE),
  userName: optionalKey('user', scalar(wideSchema('In an image: "USER" or "USER:GROUP", by name or number'), String)),
  user: optionalKey('ids', USER),
  mounts: optionalKey('mounts', listOf(MOUNT, 'Files and folders at other paths')),
  forwards: optionalKey('forwards', FORWARDS),
  isStandIn: optionalKey('stand_in', truth('It is the node that "stand_ins" made for an address')),
};
