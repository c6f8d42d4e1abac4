// Does what a page of the manual tells its reader to do.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Test } from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { runCommand } from '../support/command.ts';

interface Block {
  language: string;
  lines: string[];
}

export function codeBlocks(page: string): Block[] {
  const blocks = readFileSync(packagePath(page), 'utf8').matchAll(/^```(\w*)\n(.*?)\n```$/gms);
  return [...blocks].map(([, language, text]) => ({ language: language!, lines: text!.split('\n') }));
}

const toPattern = (line: string) => new RegExp(line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*'));

/**
 * A block that starts with `// NAME` is saved as that file. Each line of an `sh` block is run, and must exit with 0 or
 * as its `# exits N` says. The lines of a `text` block must be in the last command's output, with `…` for any text.
 */
export async function follow(t: Test, blocks: Block[], cwd: string, env: Record<string, string>): Promise<void> {
  let output = '';
  for (const { language, lines } of blocks) {
    const name = /^\/\/ (\S+)$/.exec(lines[0]!)?.[1];
    if (name) writeFileSync(join(cwd, name), `${lines.join('\n')}\n`);
    if (language === 'text') for (const line of lines) t.match(output, toPattern(line), line);
    if (language !== 'sh') continue;
    for (const line of lines) {
      const { status, stdout, stderr } = await runCommand(['sh', '-c', line], { cwd, env, timeoutMs: 600_000 });
      output = stdout + stderr;
      if (!t.equal(status, Number(/# exits (\d+)/.exec(line)?.[1] ?? 0), line, { output })) return;
    }
  }
}
