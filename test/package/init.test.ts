import t from 'tap';
import { projectCommand } from '../../src/cli/init/project-command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { weft } from '../support/weft.ts';

const withPackage = (fields, files = {}) => temporaryFolder({ 'package.json': JSON.stringify(fields), ...files });
const written = (cwd) => readJson(cwd, 'weft.json');

t.test("the project's command is its start script, its server, its tests or its main file", async (t) => {
  const placeholder = 'echo "Error: no test specified" && exit 1';
  const cases = [
    [withPackage({ scripts: { start: 'node api.js --fast', test: 'tap' } }), 'node api.js --fast'],
    [withPackage({ scripts: { start: 'node a.js && node b.js' } }), 'npm start'],
    [withPackage({ scripts: { start: 'tsx a.ts' } }, { 'node_modules/.bin/tsx': '' }), './node_modules/.bin/tsx a.ts'],
    [withPackage({ scripts: { prestart: 'tsc', start: 'node a.js' } }), 'npm start'],
    [withPackage({ scripts: { test: 'tap' } }, { 'server.js': '' }), 'node server.js'],
    [withPackage({ scripts: { test: 'tap' } }, { 'index.js': '' }), 'npm test'],
    [withPackage({ main: 'job.js', scripts: { test: placeholder } }, { 'job.js': '' }), 'node job.js'],
  ];
  for (const [folder, command] of cases) t.equal(projectCommand(folder).join(' '), command);
  t.throws(() => projectCommand(temporaryFolder()), /weft init -- node app.js/);
});

t.test('a server that listens only on localhost shares its node with the client', async (t) => {
  const cwd = temporaryFolder({
    'server.js': `require('http').createServer((_, r) => r.end()).listen(81, 'localhost')`,
  });
  t.match(await weft(['init'], { cwd }), { status: 0, stdout: 'wrote weft.json and weft-client.mjs' });
  t.match(written(cwd).nodes, [{ program: 'sh', args: ['-c', /^node server.js & .* http:..localhost:81/] }]);
});

t.test('a server that answers every request with an error is not called good', async (t) => {
  const cwd = temporaryFolder({
    'server.js': `require('http').createServer((_, r) => r.writeHead(404).end()).listen(81)`,
  });
  t.match(await weft(['init'], { cwd }), {
    status: 1,
    stdout: /does not pass yet.*every request .* got an error, such as 404/,
  });
});

t.test('a command that fails still gets a scenario, which is never overwritten', async (t) => {
  const cwd = temporaryFolder();
  const failing = ['sh', '-c', 'echo Error: no DATABASE_URL; exit 1'];
  t.match(await weft(['init', '--', ...failing], { cwd }), { status: 1, stdout: /does not pass yet.*no DATABASE_URL/ });
  t.match(await weft(['init', '--', 'true'], { cwd }), { status: 2, stderr: 'weft.json exists' });
  t.match(written(cwd).nodes, [{ program: 'sh', workload: true }]);
});
