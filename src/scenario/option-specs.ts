// The comma-separated values of --net, --disk and --chaos.
import { UsageError } from '../base/errors.ts';
import { parseLatency } from './latency-spec.ts';
import { parseLinks } from './links.ts';
import type { NodeNames } from './node-reference.ts';
import { type ChaosKind, DISK_MODELS, type DiskSpec, type NetworkSpec } from './scenario.ts';
import { parseBandwidth, parseBytes, parseChaosKind, parseChoice, parseFsyncLies, parseProbability } from './values.ts';

export function parseNetSpec(spec: string, nodes: NodeNames): Partial<NetworkSpec> {
  return parseSettings<NetworkSpec>(spec, 'latency=uniform:1ms-5ms,loss=0.2', {
    latency: (text) => ({ latency: parseLatency(text) }),
    loss: (text) => ({ loss: parseProbability(text) }),
    bandwidth: (text) => ({ bandwidthBytesPerSecond: parseBandwidth(text) }),
    partitions: (text) => ({ partition: parseLinks(text, nodes) }),
    loopback: (text) => ({ loopback: parseChoice(text, 'value', ['true', 'false']) === 'true' }),
  });
}

export function parseDiskSpec(spec: string): Partial<DiskSpec> {
  return parseSettings<DiskSpec>(spec, 'fsync_lies=true,latency=exp:2ms', {
    model: (text) => ({ model: parseChoice(text, 'disk model', DISK_MODELS) }),
    fsync_lies: (text) => ({ fsyncLies: parseFsyncLies(text) }),
    enospc_after_bytes: (text) => ({ enospcAfterBytes: parseBytes(text) }),
    torn_write_probability: (text) => ({ tornWriteProbability: parseProbability(text) }),
    latency: (text) => ({ latency: parseLatency(text) }),
    eio_read: (text) => ({ eioRead: parseProbability(text) }),
    eio_write: (text) => ({ eioWrite: parseProbability(text) }),
    eio_fsync: (text) => ({ eioFsync: parseProbability(text) }),
  });
}

export function parseChaosSpec(spec: string): ChaosKind[] {
  return [...new Set(splitAtCommas(spec, 'latency,kill').flatMap(parseChaosKind))];
}

function parseSettings<Spec>(
  spec: string,
  example: string,
  parsers: Record<string, (text: string) => Partial<Spec>>,
): Partial<Spec> {
  const settings: Partial<Spec> = {};
  const seen = new Set<string>();
  for (const part of splitAtCommas(spec, example)) {
    const [, written, text = ''] = /^([^=]*)=(.*)$/s.exec(part) ?? [];
    if (written === undefined) throw new UsageError(`"${part}" is not NAME=VALUE; write, for example, ${example}`);
    const name = parseChoice(written, 'setting', Object.keys(parsers));
    if (seen.has(name)) throw new UsageError(`"${name}" is given twice; keep one`);
    seen.add(name);
    Object.assign(settings, parsers[name]!(text));
  }
  return settings;
}

function splitAtCommas(spec: string, example: string): string[] {
  const parts = spec
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);
  if (parts.length === 0) throw new UsageError(`the value is empty; write, for example, ${example}`);
  return parts;
}
