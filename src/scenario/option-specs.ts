// The comma-separated values of --net, --disk and --chaos.
import { UsageError } from '../base/errors.ts';
import { parseBound, parseChaosKind } from '../faults/chaos-kinds.ts';
import { DISK_KEYS, NETWORK_KEYS } from '../spec/conditions.ts';
import { Field } from '../spec/field.ts';
import { namesOf, readKeys, type WrittenObject } from '../spec/keys.ts';
import type { NodeNames } from '../spec/node-reference.ts';
import type { ChaosSpec, DiskSpec, NetworkSpec } from '../spec/scenario.ts';
import { parseChoice } from '../spec/values.ts';

export function parseNetSpec(spec: string, nodes: NodeNames): Partial<NetworkSpec> {
  return readKeys(NETWORK_KEYS, parseSettings(spec, namesOf(NETWORK_KEYS), 'latency=uniform:1ms-5ms,loss=0.2'), {
    nodes,
  });
}

export function parseDiskSpec(spec: string): Partial<DiskSpec> {
  return readKeys(DISK_KEYS, parseSettings(spec, namesOf(DISK_KEYS), 'fsync_lies=true,latency=exp:2ms'), { nodes: [] });
}

/** A kind may have its bound after it, as in `pause=200ms`. */
export function parseChaosSpec(spec: string): Pick<ChaosSpec, 'kinds' | 'atMost'> {
  const parts = splitAtCommas(spec, 'latency,kill').map((part) => part.split('=') as [string, string?]);
  const bounds = parts.flatMap(([kind, bound]) =>
    bound === undefined ? [] : [[kind.trim(), parseBound(kind, bound)] as const],
  );
  const kinds = [...new Set(parts.flatMap(([kind]) => parseChaosKind(kind)))];
  return bounds.length > 0 ? { kinds, atMost: Object.fromEntries(bounds) } : { kinds };
}

/** The object that a scenario file would have for these settings. */
function parseSettings(spec: string, names: string[], example: string): Field<WrittenObject> {
  const settings: WrittenObject = {};
  for (const part of splitAtCommas(spec, example)) {
    const [, written, text = ''] = /^([^=]*)=(.*)$/s.exec(part) ?? [];
    if (written === undefined) throw new UsageError(`"${part}" is not NAME=VALUE; write, for example, ${example}`);
    const name = parseChoice(written, 'setting', names);
    if (name in settings) throw new UsageError(`"${name}" is given twice; keep one`);
    settings[name] = text;
  }
  return new Field(settings, [], (_, message) => {
    throw new UsageError(message);
  });
}

function splitAtCommas(spec: string, example: string): string[] {
  const parts = spec
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);
  if (parts.length === 0) throw new UsageError(`the value is empty; write, for example, ${example}`);
  return parts;
}
