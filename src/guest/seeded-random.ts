// Preloaded into Node where seeds share a boot. V8 and OpenSSL seed themselves once, so every fork would draw the same.
// This draws from a few words of memory instead, which the broker rewrites when the seed takes over.
import type * as Crypto from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import vm from 'node:vm';
import { PRELOAD_OPTION, PRELOAD_PATH, SEED_CELL, SEED_PATH } from '../wire/preload.ts';

type Method = (this: unknown, ...args: unknown[]) => unknown;

const cell = new Uint32Array(new ArrayBuffer(SEED_CELL.sizeBytes));
const state = cell.subarray(SEED_CELL.stateOffset / 4);

/** The generator sfc32. */
function nextWord(): number {
  const sum = (state[0]! + state[1]! + state[3]!++) >>> 0;
  state[0] = state[1]! ^ (state[1]! >>> 9);
  state[1] = state[2]! + (state[2]! << 3);
  state[2] = ((state[2]! << 21) | (state[2]! >>> 11)) + sum;
  return sum;
}

const nextFraction = () => ((nextWord() >>> 5) * 2 ** 26 + (nextWord() >>> 6)) / 2 ** 53;

/** It is sent into other contexts as text, so that their `Math.random` is a function of their own. */
function replaceMathRandom(draw: () => number): void {
  if (String(Math.random).includes('[native code]')) Math.random = { random: () => draw() }.random;
}

/** Puts `around` in a method's place, under its name and with its properties. */
function wrap(
  owner: object,
  name: string,
  around: (original: Method, self: unknown, args: unknown[]) => unknown,
): void {
  const methods = owner as Record<string, Method>;
  methods[name] = new Proxy(methods[name]!, { apply: around });
}

function reachContexts(): void {
  const reached = new WeakSet<object>();
  const script = new vm.Script(`(${String(replaceMathRandom)})`);
  const runIn = script.runInContext.bind(script) as (context: object) => typeof replaceMathRandom;
  function reach(context: unknown): unknown {
    if (typeof context !== 'object' || !context || !vm.isContext(context) || reached.has(context)) return context;
    reached.add(context);
    runIn(context)(nextFraction);
    return context;
  }
  wrap(vm, 'createContext', (original, self, args) => reach(original.apply(self, args)));
  wrap(vm.Script.prototype, 'runInContext', (original, self, args) => (reach(args[0]), original.apply(self, args)));
}

/** Node's own functions still run, so arguments are checked and callbacks come as ever. Only the values change. */
function changeResults(owner: object, name: string, change: (result: never, args: unknown[]) => unknown): void {
  wrap(owner, name, (original, self, args) => {
    const callback = args.at(-1);
    if (typeof callback !== 'function' || name === 'randomUUID') {
      return change(original.apply(self, args) as never, args);
    }
    const given = args.slice(0, -1);
    const done = (error: unknown, result: never) => (callback as Method)(error, error ? result : change(result, given));
    return original.call(self, ...given, done);
  });
}

function refill(target: NodeJS.TypedArray | ArrayBuffer, [, offset = 0, size]: unknown[] = []): unknown {
  const { buffer = target, byteOffset = 0, byteLength, BYTES_PER_ELEMENT: unit = 1 } = target as Partial<Uint8Array>;
  const start = (offset as number) * unit;
  const length = size === undefined ? byteLength! - start : (size as number) * unit;
  const bytes = new Uint8Array(buffer as ArrayBuffer, byteOffset + start, length);
  for (let at = 0; at < length; at++) bytes[at] = nextWord() >>> 24;
  return target;
}

function redrawInteger(_: number, [first, second]: unknown[]): number {
  const [min, max] = (second === undefined ? [0, first] : [first, second]) as [number, number];
  return min + Math.floor(nextFraction() * (max - min));
}

const redrawUuid = () =>
  'xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx'.replace(/[xv]/g, (digit) =>
    (digit === 'x' ? nextWord() >>> 28 : 8 + (nextWord() >>> 30)).toString(16),
  );

function reachCrypto(crypto: typeof Crypto): void {
  const web = Object.getPrototypeOf(crypto.webcrypto) as object;
  changeResults(crypto, 'randomBytes', (bytes) => refill(bytes));
  changeResults(crypto, 'randomFill', refill);
  changeResults(crypto, 'randomFillSync', refill);
  changeResults(crypto, 'randomInt', redrawInteger);
  changeResults(web, 'getRandomValues', (array) => refill(array));
  for (const owner of [crypto, web]) changeResults(owner, 'randomUUID', redrawUuid);
}

function hide(): void {
  const options = process.env.NODE_OPTIONS;
  if (options === PRELOAD_OPTION) delete process.env.NODE_OPTIONS;
  else if (options?.startsWith(PRELOAD_OPTION)) process.env.NODE_OPTIONS = options.slice(PRELOAD_OPTION.length + 1);
  delete require.cache[PRELOAD_PATH];
}

hide();
const fd = openSync(SEED_PATH, 'r');
readSync(fd, cell);
closeSync(fd);
if (!process.execArgv.some((option) => /^--random[-_]seed/.test(option))) {
  replaceMathRandom(nextFraction);
  reachContexts();
}
// A Node can be built without it.
if (process.versions.openssl) reachCrypto(module.require('node:crypto') as typeof Crypto);
