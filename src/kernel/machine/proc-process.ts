// /proc/PID.
import { PAGE_BYTES } from '../../base/pages.ts';
import { monotonicNs } from '../../clock/clock.ts';
import { STACK_SIZE_BYTES, STACK_TOP } from '../../wire/layout.ts';
import { PIECE_BYTES } from '../../wire/wire.ts';
import { currentDirectory } from '../files/context.ts';
import { firstThread, type Process } from '../process/process.ts';
import { RESIDENT_BYTES, VIRTUAL_BYTES } from './identity.ts';
import { threeOf } from './ids.ts';
import { threadName } from './prctl.ts';
import { networkFolder } from './proc-net.ts';
import { RESOURCES, UNLIMITED } from './settings.ts';
import { CPU_RANGE } from './sys.ts';
import { type Entries, entriesOf, type Entry, file, folder, lines, symlink, text, type Viewer } from './tree.ts';
import { clockTicks } from './usage.ts';

const STAT_FIELD_COUNT = 52;
const IO_COUNTERS = ['rchar', 'wchar', 'syscr', 'syscw', 'read_bytes', 'write_bytes', 'cancelled_write_bytes'];
const MOUNTS = [
  { source: '/dev/root', path: '/', type: 'ext4' },
  { source: 'proc', path: '/proc', type: 'proc' },
  { source: 'sysfs', path: '/sys', type: 'sysfs' },
  { source: 'cgroup2', path: '/sys/fs/cgroup', type: 'cgroup2' },
  { source: 'tmpfs', path: '/dev', type: 'tmpfs' },
];

export function sizeLine(name: string, sizeBytes: number): string {
  return `${`${name}:`.padEnd(16)}${String(sizeBytes / 1024).padStart(8)} kB`;
}

function state(process: Process, viewer: Viewer): string {
  if (process.waitStatus !== undefined) return 'Z (zombie)';
  if (process.stopped) return 'T (stopped)';
  return process === viewer.process ? 'R (running)' : 'S (sleeping)';
}

function statLine(process: Process, tid: number, viewer: Viewer): string {
  const { settings } = process;
  const fields = [
    [tid, `(${threadName(process, tid)})`, state(process, viewer)[0]],
    [process.parent?.pid ?? 0, process.groupId, process.sessionId],
    // No terminal, flags or page faults.
    [0, -1, 0, 0, 0, 0, 0],
    [clockTicks(process.cpuNs), 0, clockTicks(process.childrenCpuNs), 0],
    [20 + settings.nice, settings.nice, process.threads.size, 0],
    [clockTicks(monotonicNs(process.node.clock, process.startedNs))],
    [VIRTUAL_BYTES, RESIDENT_BYTES / PAGE_BYTES, UNLIMITED],
  ].flat();
  return fields.join(' ') + ' 0'.repeat(STAT_FIELD_COUNT - fields.length);
}

function statusLines(process: Process, tid: number, viewer: Viewer): string[] {
  const { ids } = process.settings;
  return [
    `Name:\t${threadName(process, tid)}`,
    `State:\t${state(process, viewer)}`,
    `Tgid:\t${process.pid}`,
    `Pid:\t${tid}`,
    `PPid:\t${process.parent?.pid ?? 0}`,
    'TracerPid:\t0',
    `Uid:\t${[...threeOf(ids, 'uid'), ids.effective.uid].join('\t')}`,
    `Gid:\t${[...threeOf(ids, 'gid'), ids.effective.gid].join('\t')}`,
    `Groups:\t${ids.groups.join(' ')} `,
    ...['VmPeak', 'VmSize'].map((name) => sizeLine(name, VIRTUAL_BYTES)),
    ...['VmHWM', 'VmRSS'].map((name) => sizeLine(name, RESIDENT_BYTES)),
    `Threads:\t${process.threads.size}`,
    `Cpus_allowed_list:\t${CPU_RANGE}`,
  ];
}

function limitLines({ settings }: Process): string[] {
  const row = (name: string, soft: string, hard: string, unit: string) =>
    name.padEnd(26) + soft.padEnd(21) + hard.padEnd(21) + unit.padEnd(10);
  const shown = (limit: bigint) => (limit === UNLIMITED ? 'unlimited' : `${limit}`);
  return [
    row('Limit', 'Soft Limit', 'Hard Limit', 'Units'),
    ...settings.limits.map(({ soft, hard }, resource) =>
      row(`Max ${RESOURCES[resource]!.name}`, shown(soft), shown(hard), RESOURCES[resource]!.unit),
    ),
  ];
}

/** The only mapping shown, which is the one that `pthread_getattr_np` looks for. */
function stackLine(): string {
  const range = [STACK_TOP - STACK_SIZE_BYTES, STACK_TOP].map((address) => address.toString(16)).join('-');
  return `${range} rw-p 00000000 00:00 0 `.padEnd(73) + '[stack]';
}

function descriptorEntries({ slots }: Process): Entries {
  const entries: Entries = {};
  slots.forEach((slot, fd) => {
    if (slot) entries[fd] = () => ({ type: 'descriptor', description: slot.description });
  });
  return entries;
}

/** Read from its memory, where a program may have put a title of its own. */
function commandLine(process: Process, { outside }: Viewer): string {
  const { address, sizeBytes } = process.argumentArea;
  const wire = process.waitStatus === undefined && outside.guests.wireOf(firstThread(process)!.space.id);
  return (wire && wire.fetch(address, Math.min(sizeBytes, PIECE_BYTES))?.toString('latin1')) || '';
}

function threadEntries(process: Process, tid: number): Entries {
  return {
    exe: symlink(() => process.executable),
    cwd: symlink(() => currentDirectory(process)),
    root: symlink(() => '/'),
    fd: folder(() => descriptorEntries(process)),
    stat: lines((viewer) => [statLine(process, tid, viewer)]),
    statm: text(`${VIRTUAL_BYTES / PAGE_BYTES} ${RESIDENT_BYTES / PAGE_BYTES} 0 0 0 0 0`),
    status: lines((viewer) => statusLines(process, tid, viewer)),
    cmdline: file((viewer) => commandLine(process, viewer)),
    environ: file(() => process.environment.map((variable) => `${variable}\0`).join('')),
    comm: text(threadName(process, tid)),
    cgroup: text('0::/'),
    io: text(...IO_COUNTERS.map((name) => `${name}: 0`)),
    net: networkFolder,
    oom_score_adj: text(0),
    limits: lines(() => limitLines(process)),
    maps: lines(() => [stackLine()]),
    smaps: lines(() => [
      stackLine(),
      sizeLine('Size', STACK_SIZE_BYTES),
      ...['Rss', 'Shared_Dirty', 'Private_Dirty', 'AnonHugePages'].map((name) => sizeLine(name, 0)),
    ]),
    mounts: lines(() => MOUNTS.map(({ source, path, type }) => `${source} ${path} ${type} rw 0 0`)),
    mountinfo: lines(() =>
      MOUNTS.map(
        ({ source, path, type }, index) => `${index + 1} 1 0:${index + 1} / ${path} rw - ${type} ${source} rw`,
      ),
    ),
  };
}

export function processFolder(process: Process): Entry {
  const task = folder(() =>
    entriesOf(process.threads.keys(), (tid) => [tid, folder(() => threadEntries(process, tid))]),
  );
  return folder(() => ({ ...threadEntries(process, process.pid), task }));
}
