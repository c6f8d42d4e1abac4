// After faults have healed, a process holds files, sockets or children that it does not hold without them.
import { basename } from 'node:path';
import { isStorageDevice } from '../disk/device.ts';
import { fromBytePath } from '../disk/path-text.ts';
import { workingFolderOf } from '../faults/call-log.ts';
import { fileShape } from '../faults/families.ts';
import type { Description } from '../kernel/descriptors/description.ts';
import { pathOfDescription } from '../kernel/files/open-file.ts';
import type { Process } from '../kernel/process/process.ts';
import { nameOnNode } from '../kernel/waiting.ts';
import { type End, isGone } from '../net/tcp/connection.ts';
import { roughDuration } from '../spec/duration.ts';
import { MILLISECOND, MINUTE, SECOND } from '../timeline/time.ts';
import type { GuestNode, World } from '../world.ts';
import { type Alarm, isNode, livingIn } from './alarm.ts';

/** What a program opens this soon after its start, it means to keep. */
const START_UP_NS = 400n * MILLISECOND;
/** A peer's leaving takes a moment to act on. */
const REACTION_NS = SECOND;
const PROMPT_NS = 100n * MILLISECOND;
const STREAMING_NS = MINUTE;

export interface Holding {
  /** Holdings of one sort are counted together, here and in the run without faults. */
  sort: string;
  /** The same for as long as it is held. */
  identity: string;
  what: string;
  process: Process;
  openedNs: bigint;
  description?: Description;
  /** Why it may be a leak. */
  doubt?: string;
  /** For a file: its shape, and whether the process has it open more than once. */
  file?: { shape: string; isRepeated: boolean };
  /** For a connection that it accepted from another node, and that is still open. */
  isServed?: boolean;
  isSilent?: boolean;
  /** For a connection that it made, and that is still open: what became of its last request. */
  unfinished?: 'unanswered' | 'streaming';
}

/** What the run without faults holds at its end, and the shapes of the files that each node has closed. */
export interface Usual {
  counts: Map<string, number>;
  closed: Set<string>;
}

export const fileKey = (node: number, shape: string) => `${node} ${shape}`;

/** A pool's connections are neither, however many it has grown to. */
function unfinishedOn({ connection, socket }: End, nowNs: bigint): Holding['unfinished'] {
  const { client, askedNs, answeredNs } = connection;
  if (client !== socket) return undefined;
  if (askedNs > answeredNs) return 'unanswered';
  return answeredNs - askedNs > PROMPT_NS && nowNs - answeredNs < STREAMING_NS ? 'streaming' : undefined;
}

function doubtAbout(end: End, nowNs: bigint): string | undefined {
  const { connection, state, finReceived, lastHeardNs } = end;
  if (state === 'closed' || finReceived) {
    return nowNs - lastHeardNs > REACTION_NS ? 'its peer has closed it' : undefined;
  }
  const isPassedOver = connection.askedNs < connection.attempts.lastConnectNs;
  return isPassedOver && unfinishedOn(end, nowNs)
    ? 'it has made a newer one, and not written to this since'
    : undefined;
}

function describe(
  description: Description,
  process: Process,
  world: World,
): Omit<Holding, 'identity' | 'process' | 'openedNs'> | undefined {
  const { node, slots, startedNs } = process;
  if (description.kind === 'file') {
    const { inode, openedNs } = description;
    if (!isStorageDevice(inode.device)) return undefined;
    const shape = fileShape(fromBytePath(pathOfDescription(description) ?? ''), workingFolderOf(node));
    const isRepeated =
      inode.opens > 1 &&
      slots.some(
        (slot) =>
          slot?.description !== description && slot?.description.kind === 'file' && slot.description.inode === inode,
      );
    const doubt = openedNs - startedNs > START_UP_NS || isRepeated ? 'it has not closed it' : undefined;
    return { sort: `the file ${shape}`, what: `the file ${shape}`, doubt, file: { shape, isRepeated } };
  }
  const end =
    description.kind === 'socket' && description.socket.protocol === 'tcp' ? description.socket.end : undefined;
  if (!end) return undefined;
  const { connection, peer, state, finReceived, socket, remoteHost } = end;
  const isClient = connection.client === socket;
  const port = connection.attempts.port ? `:${connection.attempts.port}` : '';
  const what = isClient ? `a connection to ${remoteHost.name}${port}` : `a connection from ${remoteHost.name}`;
  const isOpen = state !== 'closed' && !finReceived;
  const hasLeft = !peer || isGone(peer) || peer.orphan;
  const isPeerGone =
    connection.blackholedBy !== undefined || (hasLeft && end.back.lastArrivalNs < world.timeline.nowNs);
  return {
    sort: what,
    what,
    // Other runtimes look at a pooled connection only when they next need it, and Java closes one that it has shut
    // down only when its selector next wakes.
    doubt: (isClient || end.writeShut) && !isNode(process) ? undefined : doubtAbout(end, world.timeline.nowNs),
    isServed: isOpen && !hasLeft && !isClient && remoteHost !== socket.host,
    isSilent: isOpen && isPeerGone,
    unfinished: isOpen ? unfinishedOn(end, world.timeline.nowNs) : undefined,
  };
}

function holdingsOf(process: Process, world: World): Holding[] {
  const descriptions = new Set(process.slots.flatMap((slot) => slot?.description ?? []));
  const held = [...descriptions].flatMap((description) => {
    const described = describe(description, process, world);
    return described
      ? { ...described, identity: `${description.id}`, process, description, openedNs: description.openedNs }
      : [];
  });
  const children = process.children.map(({ pid, executable, startedNs }) => {
    const what = `a child that runs ${basename(executable)}`;
    const doubt = startedNs - process.startedNs > START_UP_NS ? 'it has not ended it' : undefined;
    return { sort: what, what, identity: `${process.node.boots}:${pid}`, process, openedNs: startedNs, doubt };
  });
  return [...held, ...children].map((holding) => ({ ...holding, sort: `${process.node.index} ${holding.sort}` }));
}

/** A description that processes share counts once. */
export function holdingsOn(node: GuestNode, world: World): Holding[] {
  const all = node.spec.workload ? [] : livingIn(node).flatMap((process) => holdingsOf(process, world));
  return [...new Map(all.reverse().map((holding) => [holding.identity, holding])).values()].reverse();
}

const servedSort = ({ process }: Holding) => `${process.node.index} served`;

/** To any peer, since a subscription moves with a failover. */
const unfinishedSort = ({ process }: Holding) => `${process.node.index} unfinished`;

function sortsOf(holding: Holding): string[] {
  if (holding.isServed) return [holding.sort, servedSort(holding)];
  return holding.unfinished ? [holding.sort, unfinishedSort(holding)] : [holding.sort];
}

export function countHoldings(holdings: Holding[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const sort of holdings.flatMap(sortsOf)) {
    counts.set(sort, (counts.get(sort) ?? 0) + 1);
  }
  return counts;
}

/** Whatever a node holds may be for a peer that went silent, and nothing tells it that the peer is gone. */
export const doubtfulAmong = (holdings: Holding[]) =>
  holdings.some(({ isSilent }) => isSilent) ? [] : holdings.filter(({ doubt }) => doubt);

/** Those of one node's holdings that the run without faults does not explain. */
export function surplusAmong(holdings: Holding[], usual: Usual): Holding[] {
  const counts = countHoldings(holdings);
  const exceeds = (sort: string) => (counts.get(sort) ?? 0) > (usual.counts.get(sort) ?? 0);
  return doubtfulAmong(holdings).filter((holding) => {
    const { sort, file, process, doubt } = holding;
    // What it holds for more clients is their doing.
    if (!exceeds(sort) || (exceeds(servedSort(holding)) && !doubt?.includes('peer'))) return false;
    if (holding.unfinished && !exceeds(unfinishedSort(holding))) return false;
    if (!file || file.isRepeated) return true;
    // A file that it would keep anyway once it has needed it is a cache, and databases keep many.
    return isNode(process) && !usual.counts.has(sort) && usual.closed.has(fileKey(process.node.index, file.shape));
  });
}

export function leakAlarm(
  surplus: Holding[],
  holdings: Holding[],
  usual: Usual,
  nowNs: bigint,
  faultsNs: bigint[],
): Alarm {
  const { sort, what, process, openedNs, doubt, description } = surplus[0]!;
  const fd = description && process.slots.findIndex((slot) => slot?.description === description);
  const path = description?.kind === 'file' ? fromBytePath(pathOfDescription(description) ?? '') : undefined;
  const { node, pid } = process;
  const count = countHoldings(holdings).get(sort)!;
  const message = `${nameOnNode(process)} still holds ${what}`;
  return {
    check: 'leak',
    node,
    message,
    gist: message,
    sinceNs: faultsNs.find((atNs) => atNs + SECOND > openedNs) ?? openedNs,
    details: [
      `it has had it since ${roughDuration(openedNs)}, and ${doubt}`,
      `at ${roughDuration(nowNs)}, with every fault healed, it holds ${count} such, and without faults ${usual.counts.get(sort) ?? 0}`,
    ],
    suspect: { node: node.index, pid, atNs: openedNs, fd, path, doing: 'opening' },
  };
}
