// Does a history on a real file system, copies its image as a power cut would leave it, and says what the copy holds.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');

const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'] });
const copy = (from, to) => run('cp', '--sparse=always', from, to);

function withFile(path, flags, use) {
  const fd = fs.openSync(path, flags);
  use(fd);
  fs.closeSync(fd);
}

const actions = {
  append: (path, text) => fs.appendFileSync(path, text),
  overwrite: (path, text) => withFile(path, 'r+', (fd) => fs.writeSync(fd, text, 0)),
  rewrite: (path, text) => fs.writeFileSync(path, text),
  mkdir: (path) => fs.mkdirSync(path),
  remove: (path) => fs.unlinkSync(path),
  rename: (from, to) => fs.renameSync(from, to),
  link: (from, to) => fs.linkSync(from, to),
  sync: (path) => withFile(path, 'r', fs.fsyncSync),
  syncData: (path) => withFile(path, 'r', fs.fdatasyncSync),
};

function mounted(image, use) {
  run('mount', '-o', 'loop', image, 'mount');
  process.chdir('mount/top');
  const result = use();
  process.chdir('../..');
  run('umount', 'mount');
  return result;
}

const survey = () =>
  fs
    .readdirSync('.', { recursive: true })
    .map((path) => [path, fs.statSync(path).isFile() ? fs.readFileSync(path, 'latin1') : null]);

const [start, format] = process.argv.slice(2);
fs.mkdirSync('mount');
withFile('fresh.img', 'w', (fd) => fs.ftruncateSync(fd, 320 * 2 ** 20));
run(...format.split(' '), 'fresh.img');
run('mount', '-o', 'loop', 'fresh.img', 'mount');
fs.cpSync(start, 'mount/top', { recursive: true });
run('umount', 'mount');
run('fallocate', '--dig-holes', 'fresh.img');

const outcomes = JSON.parse(fs.readFileSync('histories.json', 'utf8')).map((steps) => {
  copy('fresh.img', 'live.img');
  mounted('live.img', () => {
    for (const [action, ...args] of steps) {
      actions[action](...args);
      // A write that the step began must end before the next step commits it, or ext4 shows zeros by chance.
      run('sleep', '0.005');
    }
    copy('../../live.img', '../../cut.img');
  });
  return mounted('cut.img', survey);
});
fs.writeFileSync('outcomes.json', JSON.stringify(outcomes));
