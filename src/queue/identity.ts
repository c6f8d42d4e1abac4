// How a hunt and a worker see that they have the same project.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../base/words.ts';
import type { HuntPlan } from '../hunt/plan.ts';
import type { Survey } from '../hunt/survey.ts';
import { hashSecret, machineDifferences } from '../run/folder/fingerprint.ts';

/** Salted, since inherited variables may be secrets. */
export function hashEnvironment({ setup }: HuntPlan, huntId: string): string {
  return hashSecret(huntId, JSON.stringify(setup.environment));
}

/** Every file below a folder that may be a scenario. Links, packages and hidden folders are not the project's own. */
export function findScenarioFiles(folder: string): string[] {
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|node_modules$)/.test(entry.name) ? [] : findScenarioFiles(path);
    return entry.isFile() && /\.(jsonc?|ya?ml)$/i.test(entry.name) ? path : [];
  });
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
