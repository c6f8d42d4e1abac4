import { monotonicNs, wallNs } from '../../clock/clock.ts';
import { EPHEMERAL_PORTS, FIRST_EPHEMERAL_PORT } from '../../net/ports.ts';
import { LARGEST_BACKLOG } from '../../net/tcp/listener.ts';
import { SECOND } from '../../timeline/time.ts';
import { asUuid, freshIdentifier, identifier } from './identifiers.ts';
import {
  CPU_COUNT,
  CPU_MHZ,
  KERNEL_RELEASE,
  KERNEL_VERSION,
  MEMORY_FREE_BYTES,
  MEMORY_TOTAL_BYTES,
} from './identity.ts';
import { HIGHEST_CAPABILITY } from './prctl.ts';
import { processFolder, sizeLine } from './proc-process.ts';
import { CPU_NUMBERS } from './sys.ts';
import { type Entries, entriesOf, folder, lines, symlink, text, type Viewer } from './tree.ts';
import { clockTicks } from './usage.ts';

function uptimeNs({ world, process }: Viewer): bigint {
  return monotonicNs(process.node.clock, world.timeline.nowNs);
}

const cpuinfo = lines(() =>
  CPU_NUMBERS.flatMap((number) => [
    `processor\t: ${number}`,
    'vendor_id\t: Weft',
    'model name\t: Weft virtual CPU',
    `cpu MHz\t\t: ${CPU_MHZ}.000`,
    'physical id\t: 0',
    `siblings\t: ${CPU_COUNT}`,
    `core id\t\t: ${number}`,
    `cpu cores\t: ${CPU_COUNT}`,
    'flags\t\t: fpu tsc cx8 cmov mmx fxsr sse sse2 syscall lm constant_tsc',
    '',
  ]),
);

const meminfo = lines(() => [
  sizeLine('MemTotal', MEMORY_TOTAL_BYTES),
  sizeLine('MemFree', MEMORY_FREE_BYTES),
  sizeLine('MemAvailable', MEMORY_FREE_BYTES),
  ...['Buffers', 'Cached', 'SwapTotal', 'SwapFree', 'Shmem', 'SReclaimable'].map((name) => sizeLine(name, 0)),
  sizeLine('Hugepagesize', 2 * 2 ** 20),
]);

const stat = lines((viewer) => {
  const { clock, lastPid } = viewer.process.node;
  const idleTicks = clockTicks(uptimeNs(viewer));
  return [
    `cpu  0 0 0 ${idleTicks * BigInt(CPU_COUNT)} 0 0 0 0 0 0`,
    ...CPU_NUMBERS.map((number) => `cpu${number} 0 0 0 ${idleTicks} 0 0 0 0 0 0`),
    'intr 0',
    'ctxt 0',
    `btime ${(wallNs(clock, viewer.world.timeline.nowNs) - uptimeNs(viewer)) / SECOND}`,
    `processes ${lastPid}`,
    'procs_running 1',
    'procs_blocked 0',
  ];
});

const uptime = lines((viewer) => {
  // Rounded up, since programs take an uptime of zero for an error.
  const seconds = Number(clockTicks(uptimeNs(viewer)) + 1n) / 100;
  return [`${seconds.toFixed(2)} ${(seconds * CPU_COUNT).toFixed(2)}`];
});

const tunables = folder({
  fs: folder({ 'file-max': text(1048576), nr_open: text(1048576), 'pipe-max-size': text(1048576) }),
  kernel: folder({
    hostname: lines(({ process }) => [process.node.spec.name]),
    ostype: text('Linux'),
    osrelease: text(KERNEL_RELEASE),
    version: text(KERNEL_VERSION),
    pid_max: text(4194304),
    ngroups_max: text(65536),
    cap_last_cap: text(HIGHEST_CAPABILITY),
    random: folder({
      boot_id: lines((viewer) => [asUuid(identifier(viewer, `boot-id:${viewer.process.node.files.powerCuts}`))]),
      uuid: lines((viewer) => [asUuid(freshIdentifier(viewer))]),
    }),
  }),
  net: folder({
    core: folder({ somaxconn: text(LARGEST_BACKLOG) }),
    ipv4: folder({
      ip_local_port_range: text(`${FIRST_EPHEMERAL_PORT}\t${FIRST_EPHEMERAL_PORT + EPHEMERAL_PORTS - 1}`),
      ip_unprivileged_port_start: text(0),
    }),
  }),
  vm: folder({ overcommit_memory: text(1), max_map_count: text(65530), mmap_min_addr: text(65536) }),
});

const machineEntries: Entries = {
  self: symlink(({ process }) => `${process.pid}`),
  mounts: symlink(() => 'self/mounts'),
  net: symlink(() => 'self/net'),
  cpuinfo,
  meminfo,
  stat,
  uptime,
  loadavg: lines(({ process: { node } }) => [`0.00 0.00 0.00 1/${node.processes.size} ${node.lastPid}`]),
  version: text(`Linux version ${KERNEL_RELEASE} ${KERNEL_VERSION}`),
  filesystems: text('nodev\tsysfs', 'nodev\tproc', 'nodev\ttmpfs', 'nodev\tcgroup2', '\text4'),
  sys: tunables,
};

export const proc = folder(({ process }) => ({
  ...machineEntries,
  ...entriesOf(process.node.processes.values(), (listed) => [listed.pid, processFolder(listed)]),
}));
