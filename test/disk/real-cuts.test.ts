// Random histories on loop-mounted file systems: what a real power cut leaves, the model must be able to leave too.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { needs, needsPrivilege } from '../support/needs.ts';
import { sized } from '../support/size.ts';
import { createDisk, runLengths } from './model.ts';

const MOST_SEEDS = 3000;
const start = temporaryFolder({ a: 'a'.repeat(5000), b: 'b'.repeat(100), 'd/a': 'd'.repeat(4096) });
const FILES = ['a', 'b', 'c', 'd/a', 'd/b', 'e/a'];
const ACTIONS = 'append append overwrite rewrite mkdir remove rename rename link sync sync syncData'.split(' ');

function survey(disk, folder = '.') {
  return disk.list(folder).flatMap((name) => {
    const path = join(folder, name);
    return disk.inode(path).type === 'file' ? [[path, disk.read(path)]] : [[path, null], ...survey(disk, path)];
  });
}

const describe = (tree) =>
  tree
    .map(([path, text]) => (text === null ? `${path}/` : `${path}=${runLengths(text)}`))
    .sort()
    .join(', ');

function perform(disk, [action, path, other]) {
  if (action === 'rewrite' && disk.inode(path)) disk.truncate(path, 0);
  if (action === 'append' || action === 'rewrite') disk.write(path, other);
  else if (action === 'overwrite') disk.write(path, other, 0);
  else if (action === 'rename' || action === 'link') disk[action](path, other);
  else disk[action](path);
  if (action === 'rewrite') disk.close(path);
}

/** Keeps the steps that Linux would allow. A page that is overwritten after a flush has one version more than the model. */
function historyOf(draws) {
  const disk = createDisk({ folder: start, model: 'ext4' });
  const isFlushed = (path) => disk.files.root.device.unsynced.get(disk.inode(path))?.flushes.length > 0;
  const steps = draws.flatMap(([action, pick, path, lengthBytes], index) => {
    const tree = survey(disk);
    const files = tree.filter(([, text]) => text !== null).map(([path]) => path);
    const file = files[pick % files.length];
    const text = `${index + 1}`.repeat(lengthBytes);
    const fits = disk.inode(dirname(path)) !== undefined;
    const step = {
      append: fits && [path, text],
      rewrite: fits && [path, text],
      overwrite: file && !isFlushed(file) && [file, text],
      mkdir: !disk.inode('e') && ['e'],
      remove: file && [file],
      rename: file && fits && disk.inode(file) !== disk.inode(path) && [file, path],
      link: file && fits && !disk.inode(path) && [file, path],
      sync: [['.', ...tree.map(([path]) => path)][pick % (tree.length + 1)]],
      syncData: file && [file],
    }[action];
    if (step) perform(disk, [action, ...step]);
    return step ? [[action, ...step]] : [];
  });
  disk.storage.dispose();
  return steps;
}

function canLeave(model, steps, outcome) {
  for (let seed = 1; seed <= MOST_SEEDS; seed++) {
    const disk = createDisk({ folder: start, model, seed });
    for (const step of steps) perform(disk, step);
    disk.cut();
    const found = describe(survey(disk));
    disk.storage.dispose();
    if (found === outcome) return true;
  }
  return false;
}

const draw = fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(), fc.constantFrom(...FILES), fc.constantFrom(50, 4096));
const draws = fc.array(draw, { minLength: 3, maxLength: 8, size: 'max' });
const hasLoops = spawnSync('unshare', ['--mount', 'losetup', '--find']).status === 0;

const [FIFTY, PAGE] = ['1'.repeat(50), '1'.repeat(4096)];
/** Each kind of outcome that needs no luck on a real disk, and the file systems that give it. */
const KINDS = [
  ['an unsynced append is lost', 'ext4 xfs btrfs', /b=b.?100,/, `append b ${FIFTY}`],
  ['a new name is lost', 'ext4 xfs btrfs', /^(?!.*c=)/, `append c ${FIFTY}`],
  ['a removed file comes back', 'ext4 xfs btrfs', /, b=/, 'remove b'],
  ['a name persists without its data', 'ext4 xfs btrfs', /c=,/, `append c ${FIFTY}; sync .`],
  ['a rename persists before the data', 'xfs', /, b=,/, `append c ${PAGE}; rename c b; sync .`],
  ['an older name is lost and a newer one kept', 'btrfs', /^(?!.*c=).*d\/b=/, `append c 1; append d/b 1; sync d/b`],
  ['a moved file is in both folders', 'btrfs', /, b=.*d\/b=/, 'rename b d/b; sync d'],
];

async function cutForReal(format, histories) {
  const cwd = temporaryFolder({ 'histories.json': JSON.stringify(histories) });
  const native = [process.execPath, packagePath('test/disk/guests/history.cjs'), start, format];
  succeeded(await runCommand(['unshare', '--mount', ...native], { cwd, timeoutMs: 900_000 }));
  return readJson(cwd, 'outcomes.json');
}

for (const [type, format, models] of [
  ['ext4', 'mkfs.ext4 -q -b 4096', ['ext4', 'posix']],
  ['xfs', 'mkfs.xfs -q', ['posix']],
  ['btrfs', 'mkfs.btrfs -q', ['posix']],
]) {
  const skip = { ...needs(`mkfs.${type}`), ...needsPrivilege('the right to mount loop devices', hasLoops) };
  t.test(`what a power cut leaves on ${type}, it can leave under ${models.join(' and ')}`, skip, async (t) => {
    const histories = (await fc.sample(draws, { seed: 1, numRuns: sized(8, 200), unbiased: true })).map(historyOf);
    const missed = (await cutForReal(format, histories)).flatMap((tree, index) => {
      const steps = histories[index].map((step) => step.map((word) => (word.length > 9 ? runLengths(word) : word)));
      return models
        .filter((model) => !canLeave(model, histories[index], describe(tree)))
        .map((model) => `${model}: ${steps.map((step) => step.join(' ')).join('; ')} => ${describe(tree)}`);
    });
    t.strictSame(missed, []);
  });

  t.test(`${type} really gives the kinds of outcome that the model gives for it`, skip, async (t) => {
    const kinds = KINDS.filter(([, types]) => types.includes(type));
    const histories = kinds.map(([, , , steps]) => steps.split('; ').map((step) => step.split(' ')));
    for (const [at, tree] of (await cutForReal(format, histories)).entries()) {
      t.match(describe(tree), kinds[at][2], kinds[at][0]);
      t.ok(canLeave(models[0], histories[at], describe(tree)), 'and so does the model');
    }
  });
}
