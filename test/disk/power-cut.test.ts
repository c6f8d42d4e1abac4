// Random histories with power cuts in them, judged by an oracle that knows only what was synced.
import assert from 'node:assert/strict';
import { dirname } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { allocatedBytes } from '../../src/disk/bytes.ts';
import { SECOND } from '../../src/timeline/time.ts';
import { temporaryFolder } from '../support/folders.ts';
import { sized } from '../support/size.ts';
import { contentOf, createDisk } from './model.ts';

const HOST_FILE_BYTES = 6000;
const folder = temporaryFolder({ 'a/a': 'h'.repeat(HOST_FILE_BYTES) });
const path = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const size = fc.oneof(fc.nat(14000), fc.constantFrom(0, 512, 4096, 8192));
const KINDS = 'write write append append truncate close sync sync mkdir remove rename rename link wait cut'.split(' ');
const step = fc.record({ kind: fc.constantFrom(...KINDS), pick: fc.nat(), path, offset: size, length: size });

/** Every path with its inode, and each inode's state: a file's bytes or a directory's entries. */
function survey(disk) {
  const paths = new Map([['.', disk.inode('.')]]);
  const states = new Map();
  for (const [path, inode] of paths) {
    assert(paths.size < 1000, 'no directory contains itself');
    if (inode.type === 'file') states.set(inode, contentOf(disk.storage, inode));
    else {
      const children = disk.list(path).map((name) => [`${path}/${name}`, disk.inode(`${path}/${name}`)]);
      for (const child of children) paths.set(...child);
      states.set(inode, children.map(([, child], index) => `${disk.list(path)[index]}=${child.number}`).join());
    }
  }
  return { paths, states };
}

/** Does the step if Linux would allow it, and returns what it synced. */
function perform(disk, paths, { kind, pick, path, offset, length }, letter) {
  const chosen = [...paths.keys()][pick % paths.size];
  const isFile = paths.get(chosen).type === 'file';
  const existing = disk.inode(path);
  const canCreate = disk.inode(dirname(path))?.type === 'directory';
  const written = isFile ? chosen : canCreate && !existing ? path : undefined;
  if (kind === 'write' && written) disk.write(written, letter.repeat(length), offset);
  if (kind === 'append' && written) disk.write(written, letter.repeat(length));
  if (kind === 'truncate' && isFile) disk.truncate(chosen, offset);
  if (kind === 'close' && isFile) disk.close(chosen);
  if (kind === 'mkdir' && canCreate && !existing) disk.mkdir(path);
  if (kind === 'link' && isFile && canCreate && !existing) disk.link(chosen, path);
  if (kind === 'remove' && chosen !== '.' && (isFile || disk.list(chosen).length === 0)) disk.remove(chosen);
  if (kind === 'rename' && canCreate && !`./${path}/`.startsWith(`${chosen}/`) && existing !== paths.get(chosen)) {
    if (!existing || (isFile && existing.type === 'file')) disk.rename(chosen, path);
  }
  if (kind === 'wait') disk.wait(BigInt(pick % 20) * SECOND);
  if (kind === 'sync') disk.sync(chosen);
  return kind === 'sync' ? paths.get(chosen) : undefined;
}

/** `versions` are the file's contents since it was last synced. */
function checkFile(content, versions) {
  const sizes = versions.map((version) => version.length);
  assert(content.length >= Math.min(...sizes) && content.length <= Math.max(...sizes), 'the size is in range');
  for (let at = 0; at < content.length; at++) {
    if (!versions.some((version) => (version[at] ?? '\0') === content[at])) assert.fail(`byte ${at} was never there`);
  }
}

/** Under posix an fsync can commit one name ahead of the others. */
function checkDirectory(model, state, versions) {
  if (model === 'ext4') return assert(versions.includes(state), 'a directory is as it once was since its sync');
  for (const name of 'abc') {
    const entry = (listing) => listing.split(',').find((entry) => entry.startsWith(name));
    assert(versions.map(entry).includes(entry(state)), 'a name is as it once was since its directory was synced');
  }
}

function checkAccounts(disk, { paths, states }) {
  const inodes = [...paths.values()];
  for (const inode of states.keys()) assert.equal(inode.links, inodes.filter((other) => other === inode).length);
  const files = [...states.keys()].filter((inode) => inode.type === 'file');
  const totalBytes = files.reduce((total, file) => total + allocatedBytes(file), 0);
  assert.equal(disk.files.root.device.usedBytes, totalBytes - HOST_FILE_BYTES);
}

/** Each step writes a character of its own, so every byte shows where it came from. */
const letterFor = (stepIndex) => String.fromCharCode('A'.charCodeAt(0) + stepIndex);

function play(model, seed, steps) {
  const disk = createDisk({ folder, model, seed });
  let now = survey(disk);
  const history = new Map([...now.states].map(([inode, state]) => [inode, [state]]));
  for (const [index, step] of [...steps, { kind: 'cut' }].entries()) {
    const synced = step.kind === 'cut' ? disk.cut() : perform(disk, now.paths, step, letterFor(index));
    now = survey(disk);
    checkAccounts(disk, now);
    for (const [inode, state] of now.states) {
      const versions = history.get(inode) ?? [''];
      if (step.kind === 'cut' && inode.type === 'file') checkFile(state, versions);
      else if (step.kind === 'cut') checkDirectory(model, state, versions);
      history.set(inode, step.kind === 'cut' || synced === inode ? [state] : [...new Set([...versions, state])]);
    }
  }
  disk.storage.dispose();
}

for (const model of ['posix', 'ext4']) {
  t.test(`under ${model}, a cut at any point keeps all that was synced and invents nothing`, async (t) => {
    const steps = fc.array(step, { maxLength: 60, size: 'max' });
    const property = fc.property(fc.nat(), steps, (seed, steps) => play(model, seed, steps));
    await t.resolves(fc.assert(property, { seed: 1, numRuns: sized(300, 5000), includeErrorInReport: true }));
  });
}
