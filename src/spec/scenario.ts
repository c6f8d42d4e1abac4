// A scenario after loading: defaults filled in, nodes referred to by index, paths absolute, times in nanoseconds.
import type { Latency } from '../timeline/latency.ts';
import type { Action, ChecksSpec } from '../world.ts';
import type { HostPort } from './host-port.ts';
import type { Subnet } from './subnet.ts';

export const PACES = ['varied', 'even'] as const;

export interface Scenario {
  name: string;
  description?: string;
  seed?: bigint;
  /** Governs everything before the `reseed` event. */
  bootSeed?: bigint;
  /** Changes only which thread and process runs next. 0 unless a replay tries other orders. */
  threadOrder: number;
  /** Whether each seed lets some calls lag, as on a real machine. */
  pace: (typeof PACES)[number];
  /** The wall clock at time zero, since the Unix epoch. */
  startTimeNs?: bigint;
  /** Absent only under `weft-exec`, which has no limit by default. */
  untilNs?: bigint;
  /** CPU time that a guest may spend without a call before it is parked. */
  spinLimitNs: bigint;
  inheritEnv: boolean;
  nodes: NodeSpec[];
  network: NetworkSpec;
  hosts: Record<string, number[]>;
  volumes: string[];
  writeThrough: string[];
  /** Whether every listening port is published, or nothing is. Absent leaves it to the command. */
  live?: boolean;
  publish?: PublishedPort[];
  /** Real services that guests may connect to. */
  allow?: HostPort[];
  events: EventSpec[];
  chaos?: ChaosSpec;
  checks?: ChecksSpec;
  /** What a translation left out or did its own way, to be said before each run. */
  remarks?: string[];
}

/** A scenario with nothing left to draw. */
export type Schedule = Scenario & Required<Pick<Scenario, 'seed' | 'bootSeed' | 'startTimeNs'>>;

export interface PublishedPort {
  node: number;
  port: number;
  hostPort: number;
}

export interface NodePort {
  node: number;
  port: number;
}

/** Without a port: until it is ready. */
export interface Awaited {
  node: number;
  port?: number | 'started';
}

export interface Readiness {
  command?: string[];
  http?: { port: number; path: string };
  log?: string;
  everyNs?: bigint;
}

export interface User {
  uid: number;
  gid: number;
  groups: number[];
}

/** With neither `from` nor `text`, a folder that starts as what the node has there. */
export interface Mount {
  at: string;
  /** A host file or folder. */
  from?: string;
  text?: string;
  /** Nodes that give one name share the folder. */
  shared?: string;
}

export interface NodeSpec {
  /** The `node_id` that the file gave it, which need not be its index. */
  id: number;
  name: string;
  /** A name to find on PATH, or a path, which if relative starts at `cwd`. */
  program: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  workload: boolean;
  startAfter: Awaited[];
  restartNs?: bigint;
  /** It starts again even after a clean exit. */
  restartsAlways?: boolean;
  /** It is done, and so ready, once it has exited with 0. */
  isJob?: boolean;
  ready?: Readiness;
  stopSignal?: number;
  stopGraceNs?: bigint;
  /** Its root file system, in place of the host's. Without a digest it has not been looked for. */
  image?: { source: string; digest?: string };
  /** Who runs an image's program, as Docker takes it. `user` is what that came to. */
  userName?: string;
  /** Absent for the one user of a plain node. */
  user?: User;
  mounts?: Mount[];
  /** Where connections to ports of its `localhost` go, while it has no listener of its own there. */
  forwards?: (NodePort & { from: number })[];
  /** It answers for a third party's address, with a certificate that all nodes then trust. */
  isStandIn?: boolean;
  skewNs: bigint;
  disk: DiskSpec;
}

export interface LinkQuality {
  latency?: Latency;
  loss?: number;
  bandwidthBytesPerSecond?: number;
}

export interface NetworkSpec extends LinkQuality {
  loopback: boolean;
  subnet?: Subnet;
  /** In force from time zero until a `clear_partition`. */
  partition?: Links;
}

/** Directed pairs of nodes, with the spec that named them. */
export interface Links {
  spec: string;
  pairs: [from: number, to: number][];
}

export interface DiskFaults {
  /** A probability, or every other fsync. */
  fsyncLies?: number | 'alternate';
  enospcAfterBytes?: number;
  tornWriteProbability?: number;
  latency?: Latency;
  eioRead?: number;
  eioWrite?: number;
  eioFsync?: number;
}

export const DISK_MODELS = ['posix', 'ext4'] as const;
export type DiskModel = (typeof DISK_MODELS)[number];

export interface DiskSpec extends DiskFaults {
  model: DiskModel;
}

export const CALL_FAMILIES = [
  'open',
  'read',
  'write',
  'fsync',
  'rename',
  'unlink',
  'stat',
  'mkdir',
  'rmdir',
  'connect',
  'accept',
  'send',
  'recv',
  'close',
  'clock',
  'metadata',
  'job',
  'start',
] as const;
export type CallFamily = (typeof CALL_FAMILIES)[number];

export interface Anchor {
  node: number;
  call: CallFamily;
  nth: number;
  when: 'before' | 'after';
  path?: string;
  port?: number;
  /** The shape of the path: `state.json`, `data/#.tmp`. Like `request`, it may end in `*`. */
  file?: string;
  /** The node at the other end. */
  peer?: number;
  /** Whether this node made the connection or accepted it. */
  role?: 'client' | 'server';
  /** The shape of the request in hand on the connection: `POST /v1/charges`. */
  request?: string;
}

export interface EventSpec {
  /** Keys the event's own draws, so it must stay the same when other events are removed. */
  id: string;
  /** The kind of chaos that drew it. Such a fault need not fire, as one that the user placed must. */
  drawn?: string;
  trigger: { atNs: bigint } | { on: Anchor };
  action: Action;
  /** How long after firing it heals: a window closes, a pause ends, a stopped node starts. Absent means never. */
  forNs?: bigint;
  /** It fires only before this time, and heals by then. That keeps an anchored fault inside the chaos window. */
  untilNs?: bigint;
}

/** Without `node` and `port`: the connection of the anchoring call if it has one, else all of them. */
export interface ConnectionFilter {
  node?: number;
  port?: number;
}

export interface ChaosSpec {
  kinds: string[];
  nodes: number[];
  untilNs: bigint;
  /** By kind: a time in nanoseconds, a probability or a factor. */
  atMost?: Record<string, number>;
}
