import { resolve } from 'node:path';
import { defined, ifDefined } from '../../base/defined.ts';
import type { ChecksSpec, LinearizableSpec, LivenessSpec, LogSpec, SafetySpec, SampleSpec } from '../../spec/checks.ts';
import { defaultChaosNodes } from '../../spec/defaults.ts';
import { parseDelay, parsePositiveDelay } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import type { NodeSpec } from '../../spec/scenario.ts';
import { readNode, readNodeList } from '../../spec/targets.ts';
import { parseChoice } from '../../spec/values.ts';
import { MINUTE, SECOND } from '../../timeline/time.ts';
import type { ChecksFile } from '../format/checks.ts';

type Part<Key extends keyof ChecksFile> = Field<NonNullable<ChecksFile[Key]>>;
type Item<Key extends keyof ChecksFile> = Field<Extract<ChecksFile[Key], unknown[]>[number]>;

export function readChecks(checks: Field<ChecksFile>, nodes: NodeSpec[], baseDir: string): ChecksSpec {
  const sample = ifDefined(checks.get('sample'), (field) => readSample(field, nodes));
  if (!sample) {
    const needsSamples = checks.get('safety')?.items()[0] ?? checks.get('liveness') ?? checks.get('rejoin');
    needsSamples?.fail(
      'this check has no samples to judge; add "sample": { "http": { "port": 8080, "path": "/status" } }',
    );
  }
  return defined({
    sample,
    safety: checks.get('safety')?.items().map(readSafety) ?? [],
    liveness: ifDefined(checks.get('liveness'), (field) => readLiveness(field, sample!.nodes.length)),
    rejoin: ifDefined(checks.get('rejoin'), (field) => ({
      progress: field.get('progress').items().map(readPointer),
      withinNs: field.get('within').read(parsePositiveDelay),
    })),
    logs: (checks.get('logs')?.items() ?? []).map((field) => readLog(field, nodes)),
    final: ifDefined(checks.get('final'), (field) => ({
      command: field.value.command.map(String),
      timeoutNs: field.get('timeout')?.read(parsePositiveDelay) ?? MINUTE,
    })),
    module: ifDefined(checks.value.module, (path) => resolve(baseDir, path)),
    linearizable: ifDefined(checks.get('linearizable'), (field) => readLinearizable(field, nodes, baseDir)),
    assertions: checks.value.assertions ?? false,
    known: (checks.get('known')?.items() ?? []).map((field) =>
      defined({ check: field.value.check, pattern: readPattern(field.get('match')), note: field.value.note }),
    ),
  });
}

function readSample(field: Part<'sample'>, nodes: NodeSpec[]): SampleSpec {
  const http = field.get('http');
  const command = field.get('command');
  const targets = field.get('nodes');
  if (!http === !command) field.fail('there must be one way to sample; give either "http" or "command"');
  const path = http?.value.path ?? '/';
  if (!/^\/[!-~]*$/.test(path)) {
    http?.get('path')?.fail(`"${path}" is not a URL path; start it with "/" and escape spaces`);
  }
  const everyNs = field.get('every')?.read(parsePositiveDelay) ?? 5n * SECOND;
  return {
    nodes: targets ? readNodeList(targets, nodes) : defaultChaosNodes(nodes),
    everyNs,
    timeoutNs: field.get('timeout')?.read(parsePositiveDelay) ?? everyNs,
    source: http ? { port: http.value.port, path } : { command: command!.value.map(String) },
  };
}

function readSafety(field: Item<'safety'>): SafetySpec {
  const each = field.get('each');
  const key = field.get('key');
  if (!each && !key) field.fail('nothing says what a value belongs to; add "key", as in "key": "/height"');
  return defined({
    each: each && readPointer(each),
    key: key?.items().map(readPointer),
    value: readPointer(field.get('value')),
  });
}

function readLiveness(field: Part<'liveness'>, sampledCount: number): LivenessSpec {
  const written = field.get('quorum');
  const quorum = written?.read((value) =>
    typeof value === 'number' ? value : parseChoice(value.replaceAll(' ', ''), 'quorum', ['majority', '2f+1'] as const),
  );
  if (typeof quorum === 'number' && quorum > sampledCount) {
    written?.fail(`only ${sampledCount} nodes are sampled, so there is never a quorum of ${quorum}; lower it`);
  }
  return {
    progress: field.get('progress').items().map(readPointer),
    withinNs: field.get('within').read(parsePositiveDelay),
    quorum: quorum ?? 'majority',
    genesisNs: field.get('genesis')?.read(parseDelay) ?? 0n,
  };
}

function readLog(field: Item<'logs'>, nodes: NodeSpec[]): LogSpec {
  const never = field.get('never');
  const eventually = field.get('eventually');
  const targets = field.get('nodes');
  if (!never === !eventually) field.fail('a log check has one pattern; give either "never" or "eventually"');
  return {
    expect: never ? 'never' : 'eventually',
    pattern: readPattern(never ?? eventually!),
    nodes: targets ? readNodeList(targets, nodes) : [...nodes.keys()],
  };
}

function readLinearizable(field: Part<'linearizable'>, nodes: NodeSpec[], baseDir: string): LinearizableSpec {
  const writer = field.get('node');
  const workloads = [...nodes.keys()].filter((node) => nodes[node]!.workload);
  if (!writer && workloads.length !== 1) field.fail('it is unclear which node writes the history; add "node"');
  return defined({
    history: resolve(baseDir, field.value.history),
    node: writer ? readNode(writer, nodes) : workloads[0]!,
    model: field
      .get('model')
      .read((model) =>
        /[./]/.test(model) ? resolve(baseDir, model) : parseChoice(model, 'model', ['register', 'kv']),
      ),
    budgetSteps: field.value.budget,
  });
}

function readPointer(field: Field<string>): string {
  const pointer = field.value.trim();
  if (pointer === '' || pointer.startsWith('/')) return pointer;
  return field.fail(`"${pointer}" is not a JSON Pointer; write "/${pointer.replaceAll('.', '/')}"`);
}

function readPattern(field: Field<string>): string {
  try {
    new RegExp(field.value);
    return field.value;
  } catch (error) {
    return field.fail(`${(error as Error).message}; put a backslash before characters that are meant literally`);
  }
}
