// A small project with a bug: it overwrites its file in place, so a power cut can leave it empty.
import { temporaryFolder } from './folders.ts';

const counter = (save: string) => `const fs = require('node:fs');
let count = fs.existsSync('count.json') ? JSON.parse(fs.readFileSync('count.json', 'utf8')) : 0;
const timer = setInterval(() => {
  const text = JSON.stringify(++count);
  ${save}
  if (count >= 5) clearInterval(timer), console.log('counted to', count);
}, 1000);
`;

const BUGGY_COUNTER = counter(`fs.writeFileSync('count.json', text);`);
export const FIXED_COUNTER = counter(
  `fs.writeFileSync('count.new', text, { flush: true }), fs.renameSync('count.new', 'count.json');`,
);

const COUNTER_SCENARIO = {
  nodes: [{ name: 'app', program: 'node', args: ['counter.js'], workload: true }],
  chaos: ['power-loss'],
};

export function counterProject(source = BUGGY_COUNTER): string {
  return temporaryFolder({ 'counter.js': source, 'counter.json': JSON.stringify(COUNTER_SCENARIO) });
}
