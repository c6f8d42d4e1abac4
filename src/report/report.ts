// One HTML file that needs nothing else, and that its own policy stops from loading or running anything else.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodeCrypto } from '../base/builtins.ts';
import { packagePath } from '../base/package-path.ts';
import { FILES } from '../folder/layout.ts';
import type { RunFolder } from '../folder/reader.ts';
import { loadDetail } from './detail/detail.ts';
import type { Story } from './story.ts';
import { tell } from './tell.ts';

function render(story: Story): string {
  const built = (extension: string) => readFileSync(packagePath(`dist/report/page.${extension}`), 'utf8');
  const body = built('html');
  const script = built('js');
  const style = built('css');
  const only = (source: string) => `'sha256-${nodeCrypto().createHash('sha256').update(source).digest('base64')}'`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${only(script)}; style-src ${only(style)}">
<title>Weft report</title>
<style>${style}</style>
${body}
<script id="story" type="application/json">${JSON.stringify(story).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
}

/** Returns the page's path. */
export function writeReport(stored: RunFolder, detail = loadDetail(stored.folder)): string {
  const path = join(stored.folder, FILES.report);
  writeFileSync(path, render(tell(stored, detail)), { mode: 0o600 });
  return path;
}
