import assert from 'node:assert/strict';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import t from 'tap';
import { stringify } from 'yaml';
import { UsageError } from '../../src/base/errors.ts';
import { packagePath } from '../../src/base/package-path.ts';
import { scenarioToValue } from '../../src/scenario/keys/scenario.ts';
import { scenarioFromText, scenarioFromValue } from '../../src/scenario/load.ts';
import { readJson } from '../support/folders.ts';
import { slotsOf } from '../support/slots.ts';
import { arbitraryScenario } from './arbitrary-scenario.ts';

const holds = (t, property, numRuns = 300) => t.resolves(fc.assert(property, { seed: 1, numRuns }));

function loadsOrLocates(text, path) {
  let scenario;
  try {
    scenario = scenarioFromText(text, path);
  } catch (error) {
    assert(error instanceof UsageError, error);
    assert.match(error.message, /^s\.(json|yaml):\d+:\d+: .+; .+/s);
    return;
  }
  assert.deepEqual(scenarioFromValue(scenarioToValue(scenario), '/'), scenario);
}

t.test('a scenario loads back equal from what it is written as, wherever that file is', async (t) => {
  await holds(
    t,
    fc.property(arbitraryScenario, (file) => {
      const scenario = scenarioFromValue(file, '/home/app');
      assert.deepEqual(scenarioFromValue(scenarioToValue(scenario), '/elsewhere'), scenario);
      const text = JSON.stringify(scenarioToValue(scenario, '/home/app/.weft/1'));
      assert.deepEqual(scenarioFromText(text, '/home/app/.weft/1/schedule.json'), scenario);
    }),
  );
});

t.test('JSON and YAML say the same', async (t) => {
  await holds(
    t,
    fc.property(arbitraryScenario, (file) => {
      assert.deepEqual(scenarioFromText(stringify(file), 's.yaml'), scenarioFromText(JSON.stringify(file), 's.json'));
    }),
    100,
  );
});

t.test('the published schema accepts valid files and their nulls, and refuses unknown keys', async (t) => {
  const schema = readJson(packagePath('schema/scenario.schema.json'));
  const accepts = new Ajv({ strictTypes: false }).compile(schema);
  await holds(
    t,
    fc.property(arbitraryScenario, (file) => accepts({ network: { partitions: null }, seed: null, ...file })),
    100,
  );
  t.notOk(accepts({ nodes: [{ program: 'node', arguments: [] }] }));
});

t.test('any value in any place gives a scenario or a located error', async (t) => {
  const odd = fc.constantFrom(undefined, '', -1, 1e30, '__proto__', 'a|a', 'fixed:', '-1s', '(', [], {}, [null]);
  await holds(
    t,
    fc.property(arbitraryScenario, fc.nat(), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })), (valid, pick, junk) => {
      const file = structuredClone(valid);
      const slots = slotsOf(file);
      const [parent, key] = slots[pick % slots.length];
      parent[key] = junk;
      loadsOrLocates(JSON.stringify(file, null, 2), 's.json');
    }),
    1500,
  );
});

t.test('damaged text gives a scenario or a located error', async (t) => {
  const damage = fc.string({ unit: fc.constantFrom(...'{}[]",:*&!<|>-#/\\\t\n 0e.'), maxLength: 3 });
  await holds(
    t,
    fc.property(arbitraryScenario, fc.boolean(), fc.nat(), fc.nat(4), damage, (file, isYaml, pick, cut, inserted) => {
      const text = isYaml ? stringify(file) : JSON.stringify(file);
      const at = pick % text.length;
      loadsOrLocates(text.slice(0, at) + inserted + text.slice(at + cut), isYaml ? 's.yaml' : 's.json');
    }),
    600,
  );
});
