// Whatever a decoder is given, it returns a value or says what is wrong. test/scenario has the scenario's own fuzzing.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { UsageError, WeftError } from '../../src/base/errors.ts';
import { packagePath } from '../../src/base/package-path.ts';
import { parseHistory } from '../../src/checks/history/operations.ts';
import { checkLinearizability } from '../../src/checks/linearizability/check.ts';
import { keyValue } from '../../src/checks/linearizability/key-value.ts';
import { register } from '../../src/checks/linearizability/register.ts';
import { openStoredRun } from '../../src/folder/stored.ts';
import { readTrace } from '../../src/folder/trace.ts';
import { recordFormatter } from '../../src/folder/trace-text.ts';
import { scenarioToValue } from '../../src/scenario/keys/scenario.ts';
import { scenarioFromValue } from '../../src/scenario/load.ts';
import { applyOptions } from '../../src/scenario/options.ts';
import { FRAMES } from '../../src/wire/frames.ts';
import { MAILBOX_BYTES, REQUEST_OFFSET } from '../../src/wire/layout.ts';
import { RequestReader } from '../../src/wire/request.ts';
import { SYSCALLS } from '../../src/wire/syscalls.ts';
import { WORD_BYTES, Words } from '../../src/wire/words.ts';
import { compileGuest } from '../support/c-guest.ts';
import { temporaryFolder } from '../support/folders.ts';
import { oneTo, sized } from '../support/size.ts';
import { slotsOf } from '../support/slots.ts';
import { weftExec } from '../support/weft.ts';

/** Both outcomes must occur, or the inputs are too wild or too tame to show anything. */
async function decodesOrRefuses(t, inputs, Refusal, decode, numRuns = 2000) {
  const outcomes = new Set();
  const property = fc.property(inputs, (input) => {
    try {
      decode(input);
      outcomes.add('decoded');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcomes.add('refused');
    }
  });
  await fc.assert(property, { numRuns: numRuns * sized(1, 50), seed: sized(1, undefined), includeErrorInReport: true });
  t.strictSame([...outcomes].sort(), ['decoded', 'refused']);
}

t.test('a request is never read past its end', async (t) => {
  const words = new Words(new ArrayBuffer(MAILBOX_BYTES));
  const word = fc.oneof(
    { weight: 8, arbitrary: fc.bigInt(0n, 2n) },
    fc.bigInt(-40n, 40n),
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  );
  const inputs = fc.tuple(fc.array(word, { minLength: 60, maxLength: 60 }), fc.nat(60 * WORD_BYTES));
  await decodesOrRefuses(t, inputs, WeftError, ([content, lengthBytes]) => {
    words.big.set(content, REQUEST_OFFSET / WORD_BYTES);
    const reader = new RequestReader(words);
    reader.open(lengthBytes);
    for (let calls = 1; reader.callsLeft > 0; calls++) {
      reader.nextCall();
      assert(calls * FRAMES.call.words * WORD_BYTES <= lengthBytes);
      for (const address of [0, 1, 2]) {
        const sent = reader.sentFrom(address, 1, Infinity);
        if (sent) {
          assert(sent.byteOffset > REQUEST_OFFSET && sent.byteOffset + sent.length <= REQUEST_OFFSET + lengthBytes);
        }
      }
    }
  });
});

t.test('the broker answers any call with any arguments', async (t) => {
  // These would end or hinder the guest that directs the others.
  const spared = /^(t?g?kill|v?fork|clone|exit|exit_group|rt_\w*queueinfo|prlimit64)$/;
  const calls = Object.entries(SYSCALLS).filter(([name, { by }]) => by === 'broker' && !spared.test(name));
  const command = [compileGuest('test/hardening/guests/odd-calls.c'), ...calls.map(([, { number }]) => `${number}`)];
  for (const seed of oneTo(sized(2, 200))) {
    const { status, stdout, stderr } = await weftExec(command, { seed, cwd: temporaryFolder() });
    t.match({ status, stdout }, { status: 0, stdout: 'done' }, `seed ${seed}`, { stderr });
  }
});

const PIECES = [
  ...'=,:-+|>.019e ',
  '',
  'ms',
  'd',
  'a',
  'true',
  'now',
  '__proto__',
  'constructor',
  '9'.repeat(30),
  '1e999',
];
const piece = fc.constantFrom(...PIECES);
const mutated = (texts) =>
  fc.tuple(texts, fc.array(fc.tuple(fc.nat(), fc.nat(6), piece), { maxLength: 3 })).map(([text, edits]) =>
    edits.reduce((now, [pick, cut, inserted]) => {
      const at = pick % (now.length + 1);
      return now.slice(0, at) + inserted + now.slice(at + cut);
    }, text),
  );

t.test('an option that is accepted gives a schedule that loads again', async (t) => {
  const scenario = scenarioFromValue({ nodes: ['a', 'b'].map((name) => ({ name, program: 'true' })) }, '/');
  const examples = {
    seed: '18446744073709551615',
    net: 'latency=uniform:1ms-5ms,loss=0.2,bandwidth=1000,partitions=a|b',
    disk: 'fsync_lies=0.5,enospc_after_bytes=65536,latency=exp:2ms,model=ext4',
    skew: '-1.5s',
    chaos: 'latency,power-loss',
    until: '30d',
    startTime: '2027-01-01T10:00:00.5+01:00',
    spinLimit: '10s',
  };
  const options = Object.entries(examples).map(([name, text]) => fc.record({ [name]: mutated(fc.constant(text)) }));
  await decodesOrRefuses(t, fc.oneof(...options), UsageError, (given) => {
    const written = scenarioToValue(applyOptions(scenario, given));
    assert.doesNotThrow(() => scenarioFromValue(written, '/'));
  });
});

t.test('a history gets a verdict, or its bad line is named', async (t) => {
  const value = fc.oneof(fc.constantFrom(null, 1, 'x', [1, 2]), fc.jsonValue({ maxDepth: 1 }));
  const call = fc.record({
    process: fc.nat(2),
    f: fc.constantFrom('read', 'write', 'cas', 'get', 'put', 'append'),
    key: fc.constant('k'),
    value,
  });
  const pair = fc.tuple(call, fc.constantFrom('ok', 'fail', 'info'), value).map(([fields, type, result]) =>
    [
      { ...fields, type: 'invoke' },
      { ...fields, type, value: result },
    ]
      .map((line) => JSON.stringify(line))
      .join('\n'),
  );
  const history = mutated(fc.array(pair, { maxLength: 4 }).map((pairs) => pairs.join('\n')));
  await decodesOrRefuses(t, fc.tuple(history, fc.constantFrom(register, keyValue)), UsageError, ([text, model]) =>
    checkLinearizability(parseHistory(text, 'history.jsonl', model), model),
  );
});

t.test('a damaged run folder opens, or the damaged file is named', async (t) => {
  const folder = temporaryFolder();
  for (const name of ['exec', 'run']) {
    cpSync(packagePath('test/package/fixtures/format-1', name), folder, { recursive: true });
  }
  const junk = fc.constantFrom(undefined, null, -1, '', 'x', [], [null], {}, { a: null }, true);
  const inputs = fc.tuple(
    fc.constantFrom('run.json', 'result.json', 'schedule.json', 'inputs.jsonl', 'trace.bin'),
    fc.nat(),
    junk,
  );

  function damage(name, original, pick, replacement) {
    if (name === 'trace.bin') {
      return Buffer.from(original)
        .fill(pick, pick % 64, (pick % 64) + 4)
        .subarray(0, pick % 4096);
    }
    const value = JSON.parse(name === 'inputs.jsonl' ? `${original}`.split('\n')[0] : original);
    const slots = slotsOf(value);
    const [parent, key] = slots[pick % slots.length];
    parent[key] = replacement;
    return `${JSON.stringify(value)}\n`;
  }
  function open([name, pick, replacement]) {
    const original = readFileSync(join(folder, name));
    writeFileSync(join(folder, name), damage(name, original, pick, replacement));
    try {
      const { schedule, result } = openStoredRun(folder, { notice() {} });
      const format = recordFormatter(
        schedule,
        result.firings.map(({ id }) => id),
      );
      for (const record of readTrace(join(folder, 'trace.bin'))) format(record);
    } finally {
      writeFileSync(join(folder, name), original);
    }
  }
  await decodesOrRefuses(t, inputs, UsageError, open, 300);
});
