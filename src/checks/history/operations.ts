// Pairs each `invoke` event with the one that ends it.
import type { Model, Operation } from '../../../types/checks.js';
import { UsageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import { abbreviate } from '../../base/words.ts';
import { canonicalJson, isRecord } from '../json.ts';
import { EXAMPLE, forEachEvent, type Refusal } from './formats.ts';

const TYPES = ['invoke', 'ok', 'fail', 'info'] as const;

/** What a checker knows of its operations. */
export type Vocabulary = Pick<Model, 'reject' | 'isReadOnly'> & {
  /** For events that have no `f`. */
  onlyOperation?: string;
};

interface HistoryEvent extends Pick<Operation, 'process' | 'f' | 'key' | 'value'> {
  type: (typeof TYPES)[number];
}

const asKey = (key: unknown) =>
  typeof key === 'string' ? key : key === undefined || key === null ? undefined : canonicalJson(key);

function readEvent(
  event: unknown,
  { onlyOperation }: Vocabulary,
  fail: (message: string) => never,
): HistoryEvent | undefined {
  if (!isRecord(event)) fail(`this line is not an object; write one event on each line, such as ${EXAMPLE}`);
  const { process, type: writtenType, f = onlyOperation, key, value } = event;
  // Jepsen records its fault injector among the clients.
  if (process === 'nemesis') return undefined;
  if (typeof process !== 'number' && typeof process !== 'string') {
    fail(`"process" must be a number or a name, as in ${EXAMPLE}`);
  }
  if (typeof writtenType !== 'string') fail(`"type" must be one of: ${TYPES.join(', ')}`);
  const type =
    TYPES.find((type) => type === writtenType) ?? fail(`unknown type "${writtenType}"; ${suggest(writtenType, TYPES)}`);
  if (typeof f !== 'string') fail(`"f" must name the operation, as in ${EXAMPLE}`);
  return { process, type, f, key: asKey(key), value };
}

const isPair = (value: unknown): value is [unknown, unknown] => Array.isArray(value) && value.length === 2;

/** For independent keys Jepsen writes each value as `[key, value]`, which shows in a read that starts with `[key, null]`. */
function unpackKeys(operations: Operation[]): void {
  const isPacked =
    operations.some(({ f, value }) => f === 'read' && isPair(value) && value[1] === null) &&
    operations.every(({ key, value, result = value }) => key === undefined && isPair(value) && isPair(result));
  for (const operation of isPacked ? operations : []) {
    const { value, result } = operation as { value: unknown[]; result?: unknown[] };
    Object.assign(operation, { key: asKey(value[0]), value: value[1] }, result && { result: result[1] });
  }
}

/** `fileName` is for errors. */
export function parseHistory(text: string, fileName: string, vocabulary: Vocabulary): Operation[] {
  const operations: Operation[] = [];
  const open = new Map<string, Operation>();
  const refuse: Refusal = (line, message) => {
    throw new UsageError(`${fileName}:${line}: ${message}`);
  };
  forEachEvent(text, refuse, (written, line) => {
    const event = readEvent(written, vocabulary, (message) => refuse(line, message));
    if (!event) return;
    const { type, process, f, key, value } = event;
    if (type === 'invoke') {
      const operation: Operation = { process, f, key, value: value ?? null, outcome: 'info', invokeLine: line };
      // A process that invokes again, as after a crash, leaves its earlier call unknown.
      open.set(String(process), operation);
      operations.push(operation);
      return;
    }
    const operation =
      open.get(String(process)) ?? refuse(line, `process ${process} has no call open; write its "invoke" line first`);
    if (f !== operation.f || (key !== undefined && key !== operation.key)) {
      refuse(
        line,
        `this does not match the call on line ${operation.invokeLine}; give concurrent calls their own "process"`,
      );
    }
    if (type === 'ok' && value === undefined && vocabulary.isReadOnly?.(operation)) {
      refuse(line, `"value" is missing; write what the ${f} returned, or null`);
    }
    open.delete(String(process));
    operation.outcome = type;
    if (type === 'ok') operation.result = value ?? null;
    if (type !== 'info') operation.returnLine = line;
  });
  unpackKeys(operations);
  for (const operation of operations) {
    const objection = vocabulary.reject?.(operation);
    if (objection) refuse(operation.invokeLine, objection);
  }
  return operations;
}

export function groupedBy(
  operations: Operation[],
  nameOf: (operation: Operation) => string | undefined,
): Operation[][] {
  const groups = new Map<string | undefined, Operation[]>();
  for (const operation of operations) {
    const name = nameOf(operation);
    if (!groups.get(name)?.push(operation)) groups.set(name, [operation]);
  }
  return [...groups.values()];
}

export function describeOperation(operation: Operation): string {
  const { process, f, key, value, outcome, result, invokeLine, returnLine } = operation;
  const input = [key, value]
    .filter((part) => part !== undefined && part !== null)
    .map((part) => abbreviate(canonicalJson(part)));
  const echoes =
    (value !== null || f === 'acquire' || f === 'release') && canonicalJson(result) === canonicalJson(value);
  const ending = { ok: echoes ? 'ok' : abbreviate(canonicalJson(result)), fail: 'failed', info: 'unknown' }[outcome];
  const lines = returnLine === undefined ? `line ${invokeLine}` : `lines ${invokeLine}-${returnLine}`;
  // A transaction's result repeats its steps.
  if (f === 'txn' && outcome === 'ok') return `${lines}, process ${process}: ${abbreviate(canonicalJson(result), 300)}`;
  return `${lines}, process ${process}: ${f}(${input.join(', ')}) -> ${ending}`;
}
