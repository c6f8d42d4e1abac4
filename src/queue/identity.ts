// How a hunt and a worker see that they have the same project.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../base/words.ts';
import { hashSecret, machineDifferences } from '../folder/fingerprint.ts';
import { isWefts } from '../host/folder-mark.ts';
import { guestPathOf, hostPathOf } from '../host/root-map.ts';
import { hashFile } from '../host/storage/hash.ts';
import { Job } from '../hunt/job.ts';
import type { HuntPlan } from '../hunt/plan.ts';
import type { Survey } from '../hunt/survey.ts';

/** Salted, since inherited variables may be secrets. */
export function hashEnvironment({ setup }: HuntPlan, huntId: string): string {
  return hashSecret(huntId, JSON.stringify(setup.environment));
}

/** Links, packages and hidden folders are not the project's own. */
function findOwnFiles(folder: string, names: RegExp): string[] {
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      return /^(\.|node_modules$)/.test(entry.name) || isWefts(path) ? [] : findOwnFiles(path, names);
    }
    return entry.isFile() && names.test(entry.name) ? path : [];
  });
}

export const findScenarioFiles = (folder: string) => findOwnFiles(folder, /\.(jsonc?|ya?ml)$/i);

const CODE = /\.([cm]?[jt]sx?|py|sh|sql)$|^(package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml)$/;

/** With the project's other code too, since a run without faults does not load what recovers from them. */
export async function surveyProject(plan: HuntPlan): Promise<Survey> {
  const { rootMap } = plan.setup;
  const surveyed = await Job.once(plan, (job) => job.survey());
  const folders = new Set(plan.scenario.nodes.flatMap(({ cwd }) => (cwd === '/' ? [] : hostPathOf(cwd, rootMap))));
  const paths = [...folders].flatMap((folder) => findOwnFiles(folder, CODE));
  const code = Object.fromEntries(paths.map((path) => [guestPathOf(path, rootMap), hashFile(path)]));
  return { ...surveyed, files: { ...code, ...surveyed.files } };
}

/** Empty if equal seeds give equal runs on both machines. */
export function differences(ours: Survey, theirs: Survey): string[] {
  const paths = new Set([...Object.keys(ours.files), ...Object.keys(theirs.files)]);
  const found = [
    ...machineDifferences(ours, theirs),
    ...listed(
      'files differ',
      [...paths].filter((path) => ours.files[path] !== theirs.files[path]),
    ),
  ];
  return found.length > 0 || ours.digest === theirs.digest ? found : ['a run without faults has another digest here'];
}
