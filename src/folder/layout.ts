// The files of a run folder. `format.ts` says what is in them.

export const FORMAT_VERSION = 2;

export const FILES = {
  manifest: 'run.json',
  schedule: 'schedule.json',
  result: 'result.json',
  inputs: 'inputs.jsonl',
  samples: 'samples.jsonl',
  trace: 'trace.bin',
  detail: 'detail',
  report: 'report.html',
  explanation: 'explanation.json',
  packets: 'packets.pcapng',
  logs: 'logs',
  disks: 'disks',
};

export const HUNT_FILES = { summary: 'hunt.json', failure: 'failure', unrepeatable: 'unrepeatable' };
