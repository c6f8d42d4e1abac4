import type { Model, Operation } from '../../../types/checks.d.ts';
import { UsageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import { abbreviate } from '../../base/words.ts';
import { canonicalJson, isRecord, parseExactJson } from '../json.ts';

const TYPES = ['invoke', 'ok', 'fail', 'info'] as const;
const EXAMPLE = '{"process":0,"type":"invoke","f":"write","value":1}';

interface HistoryEvent extends Pick<Operation, 'process' | 'f' | 'key' | 'value'> {
  type: (typeof TYPES)[number];
}

/** Pairs each `invoke` line with the line that ends it. `fileName` is for errors. */
export function parseHistory(text: string, fileName: string, model: Model): Operation[] {
  const operations: Operation[] = [];
  const open = new Map<string, Operation>();
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const line = index + 1;
    const fail = (message: string): never => {
      throw new UsageError(`${fileName}:${line}: ${message}`);
    };
    if (written.trim() === '') continue;
    const { type, process, f, key, value } = parseEvent(written.trim(), fail);
    // Jepsen records its fault injector among the clients.
    if (process === 'nemesis') continue;

    if (type === 'invoke') {
      const operation: Operation = { process, f, key, value: value ?? null, outcome: 'info', invokeLine: line };
      const objection = model.reject?.(operation);
      if (objection) fail(objection);
      // A process that invokes again, as after a crash, leaves its earlier call unknown.
      open.set(String(process), operation);
      operations.push(operation);
      continue;
    }

    const operation =
      open.get(String(process)) ?? fail(`process ${process} has no call open; write its "invoke" line first`);
    if (f !== operation.f || (key !== undefined && key !== operation.key)) {
      fail(`this does not match the call on line ${operation.invokeLine}; give concurrent calls their own "process"`);
    }
    if (type === 'ok' && value === undefined && model.isReadOnly?.(operation)) {
      fail(`"value" is missing; write what the ${f} returned, or null`);
    }
    open.delete(String(process));
    operation.outcome = type;
    if (type === 'ok') operation.result = value ?? null;
    if (type !== 'info') operation.returnLine = line;
  }
  return operations;
}

function parseEvent(text: string, fail: (message: string) => never): HistoryEvent {
  let event: unknown;
  try {
    event = parseExactJson(text);
  } catch {
    fail(`this line is not JSON: ${abbreviate(text, 60)}; write one whole object on each line, such as ${EXAMPLE}`);
  }
  if (!isRecord(event)) fail(`this line is not an object; write one event on each line, such as ${EXAMPLE}`);
  const { process, type: writtenType, f, key, value } = event;
  if (typeof process !== 'number' && typeof process !== 'string') {
    fail(`"process" must be a number or a name, as in ${EXAMPLE}`);
  }
  if (typeof writtenType !== 'string') fail(`"type" must be one of: ${TYPES.join(', ')}`);
  const type =
    TYPES.find((type) => type === writtenType) ?? fail(`unknown type "${writtenType}"; ${suggest(writtenType, TYPES)}`);
  if (typeof f !== 'string') fail(`"f" must name the operation, as in ${EXAMPLE}`);
  const keyText = typeof key === 'string' ? key : key === undefined || key === null ? undefined : canonicalJson(key);
  return { process, type, f, key: keyText, value };
}
