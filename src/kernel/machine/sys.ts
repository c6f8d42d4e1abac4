import { CPU_COUNT, CPU_MHZ, RESIDENT_BYTES } from './identity.ts';
import { entriesOf, folder, lines, text } from './tree.ts';

export const CPU_NUMBERS = [...Array(CPU_COUNT).keys()];
export const CPU_RANGE = `0-${CPU_COUNT - 1}`;

const frequency = text(CPU_MHZ * 1000);

const cpu = folder({
  online: text(CPU_RANGE),
  possible: text(CPU_RANGE),
  present: text(CPU_RANGE),
  ...entriesOf(CPU_NUMBERS, (number) => [
    `cpu${number}`,
    folder({
      cpufreq: folder({ scaling_cur_freq: frequency, scaling_max_freq: frequency, cpuinfo_max_freq: frequency }),
      topology: folder({ core_id: text(number), physical_package_id: text(0), thread_siblings_list: text(number) }),
    }),
  ]),
});

const clocksource = folder({ current_clocksource: text('tsc'), available_clocksource: text('tsc') });

const cgroup = folder({
  'cgroup.controllers': text('cpuset cpu memory pids'),
  'cpu.max': text('max 100000'),
  'cpu.weight': text(100),
  'cpuset.cpus.effective': text(CPU_RANGE),
  'memory.max': text('max'),
  'memory.high': text('max'),
  'memory.current': lines(({ process }) => [process.node.processes.size * RESIDENT_BYTES]),
  'pids.max': text('max'),
});

const hugePages = folder({ enabled: text('always madvise [never]'), hpage_pmd_size: text(2 * 2 ** 20) });

export const sys = folder({
  devices: folder({ system: folder({ cpu, clocksource: folder({ clocksource0: clocksource }) }) }),
  fs: folder({ cgroup }),
  kernel: folder({ mm: folder({ transparent_hugepage: hugePages }) }),
});
