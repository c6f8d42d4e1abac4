// One thread runs at a time, so each of these would hang or starve under a naive scheduler.
import t from 'tap';
import { succeeded } from '../support/command.ts';
import { repeats } from '../support/repeats.ts';
import { weftEval, weftExec } from '../support/weft.ts';

const printedBy = async (source, options?) => succeeded(await weftEval(source, options)).stdout.trim();

t.test('a loop on Date.now() ends', async (t) => {
  t.equal(await printedBy('for (const end = Date.now() + 500; Date.now() < end; ); console.log("done")'), 'done');
});

t.test('a Worker that loops on calls can be terminated', async (t) => {
  const source = `
    const worker = new worker_threads.Worker('for (;;) Date.now()', { eval: true });
    worker.on('online', () => setTimeout(() => worker.terminate().then(console.log), 10));`;
  t.equal((await repeats(t, 2, () => weftEval(source))).stdout, '1\n');
});

t.test('work takes virtual time, so a timer fires amid endless messages', async (t) => {
  const source = `
    const { port1, port2 } = new MessageChannel();
    port1.on('message', () => port2.postMessage(0));
    port2.postMessage(0);
    setTimeout(() => { console.log('fired'); port1.close(); }, 0);`;
  t.equal(await printedBy(source), 'fired');
});

t.test("V8's background compiler gets to optimise a hot function", async (t) => {
  const source = `
    function hot(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i % 7; return sum; }
    for (let round = 0; round < 20000; round++) hot(1000);`;
  const { stdout } = succeeded(await weftExec([process.execPath, '--trace-opt', '-e', source]));
  t.match(stdout, /completed optimizing.*JSFunction hot/);
});

t.test('a Worker can collect garbage', async (t) => {
  const source = `
    const churn = 'let kept = []; for (let i = 0; i < 2e6; i++) kept[i % 2e5] = { i }';
    new worker_threads.Worker(churn, { eval: true }).on('exit', console.log);`;
  t.equal(await printedBy(source), '0');
});

t.test('a long computation keeps the run exact', async (t) => {
  const source = 'let x = 0; for (let i = 0; i < 5e8; i++) x = (x + i) | 0; console.log(x, performance.now())';
  const { stderr } = await repeats(t, 2, () => weftEval(source));
  t.notMatch(stderr, /replayable/);
});

t.test('a WebAssembly bounds trap and a stack overflow stay exceptions', async (t) => {
  // A module with one page of memory, which exports `load(address)`.
  const wasm = '0061736d0100000001060160017f017f030201000503010001070801046c6f616400000a0901070020002802000b';
  const source = `
    const { load } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from('${wasm}', 'hex'))).exports;
    const recurse = () => recurse() + 1;
    for (const fail of [() => load(1e6), recurse, () => load(2e6)]) try { fail(); } catch ({ name }) { console.log(name); }`;
  t.equal(await printedBy(source), 'RuntimeError\nRangeError\nRuntimeError');
});
