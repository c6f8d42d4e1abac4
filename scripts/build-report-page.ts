import { buildSync } from 'esbuild';

/** The report's markup, style and script, which each report takes in whole. */
export function buildReportPage(): void {
  buildSync({
    entryPoints: ['html', 'css', 'ts'].map((extension) => `src/report/page/page.${extension}`),
    outdir: 'dist/report',
    loader: { '.html': 'copy' },
    bundle: true,
    minify: true,
    target: 'es2022',
    logLevel: 'warning',
  });
}
