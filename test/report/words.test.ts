// What the report says of a power cut and of a message.
import fc from 'fast-check';
import t from 'tap';
import { describeLosses } from '../../src/report/entries/faults.ts';
import { describePayload } from '../../src/report/entries/payload.ts';
import { createDisk } from '../disk/model.ts';
import { sized } from '../support/size.ts';

t.test('the sentence about a power cut agrees with the disk', async (t) => {
  const step = fc.tuple(
    fc.constantFrom('append', 'append', 'overwrite', 'truncate', 'sync'),
    fc.nat(9000),
    fc.integer({ min: 1, max: 6000 }),
  );
  const kinds = new Set();
  const property = fc.property(
    fc.nat(),
    fc.constantFrom('posix', 'ext4'),
    fc.array(step, { minLength: 2, maxLength: 6 }),
    (seed, model, steps) => {
      const disk = createDisk({ seed, model });
      disk.write('f', 'z'.repeat(5000));
      disk.sync('f');
      steps.forEach(([action, offset, length], at) => {
        if (action === 'sync') disk.sync('f');
        else if (action === 'truncate') disk.truncate('f', offset);
        else disk.write('f', `${at}`.repeat(length), action === 'append' ? undefined : offset);
      });
      const before = disk.read('f');
      const [sentence] = describeLosses(disk.cut(), disk.folder);
      const after = disk.read('f');
      disk.storage.dispose();
      const [, size = before.length] = /with (?:its earlier )?(\d+) (?:of its|byte)/.exec(sentence) ?? [];
      const ranges = [...sentence.matchAll(/(zeros|older data) in bytes (\d+) to (\d+)/g)].map(([, kind, ...ends]) => [
        kind,
        ...ends.map(Number),
      ]);
      for (const [kind] of ranges) kinds.add(kind);
      const differs = (at) => at < Math.min(before.length, after.length) && before[at] !== after[at];
      const isTold = (at) => ranges.some(([, first, last]) => at >= first && at <= last);
      return (
        Number(size) === after.length &&
        (sentence === 'discarded nothing') === (before === after) &&
        ranges.every(
          ([kind, first, last]) =>
            differs(first) && differs(last) && (kind === 'zeros') === /^\0+$/.test(after.slice(first, last + 1)),
        ) &&
        (sentence.includes(' more') || [...after].every((_, at) => !differs(at) || isTold(at)))
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: sized(300, 5000), unbiased: true });
  t.equal(kinds.size, 2);
});

t.test('messages read as requests and replies', async (t) => {
  for (const [bytes, words] of [
    ['POST /v1/charges HTTP/1.1\r\nHost: a', 'HTTP POST /v1/charges'],
    ['HTTP/1.1 502 Bad Gateway\r\nDate', 'HTTP 502 Bad Gateway'],
    ['*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$3\r\nn\xc3\xa9\r\n', 'Redis SET k né'],
    ['*2\r\n$4\r\nAUTH\r\n$6\r\nsecret\r\n', 'Redis AUTH'],
    ['-READONLY no\r\n', 'Redis READONLY no'],
    ['Q\0\0\0\x0bCOMMIT\0', 'PostgreSQL COMMIT'],
    ['1\0\0\0\x042\0\0\0\x04C\0\0\0\x0dUPDATE 1\0Z', 'PostgreSQL done: UPDATE 1'],
    ['E\0\0\0\x30SERROR\0VERROR\0C40001\0Mcould not\0', 'PostgreSQL ERROR 40001: could not'],
    ['\x09\0\0\0\x03SELECT 1', 'MySQL SELECT 1'],
    ['plain\0text\n', 'plain␀text\\n'],
  ]) {
    t.equal(describePayload(Buffer.from(bytes, 'latin1'), [], false), words);
  }
  const reply = Buffer.from('ab\x81\x83\0\x01\0\0\0\0\0\0\x02db\0\0\x01\0\x01', 'latin1');
  t.equal(describePayload(reply, [53, 40_000], true), 'DNS A db: NXDOMAIN');
});
