// Decides whether a worker can help with a hunt, and builds the plan from the worker's own files and environment.
import { UsageError } from '../base/errors.ts';
import { readText } from '../base/read-text.ts';
import { guestPathOf, type RootMap } from '../host/root-map.ts';
import { hashFile } from '../host/storage/hash.ts';
import { planHunt } from '../hunt/hunt.ts';
import { readHuntOptions } from '../hunt/options.ts';
import type { HuntPlan } from '../hunt/plan.ts';
import { scenarioFromText } from '../scenario/load.ts';
import { applyOptions } from '../scenario/options.ts';
import type { Announcement } from './format.ts';
import { differences, findScenarioFiles, hashEnvironment, surveyProject } from './identity.ts';

export interface Project {
  folder: string;
  rootMap?: RootMap;
  /** The only scenarios to help with. If empty, any below the folder. */
  scenarios: string[];
}

function findScenario(project: Project, { scenarioPath, scenarioHash }: Announcement): string {
  const files = project.scenarios.length > 0 ? project.scenarios : findScenarioFiles(project.folder);
  const copies = files.filter((path) => hashFile(path) === scenarioHash);
  const found = copies.find((path) => guestPathOf(path, project.rootMap) === scenarioPath);
  if (found) return found;
  if (!copies[0]) throw new UsageError(`no scenario here is the same as its ${scenarioPath}`);
  throw new UsageError(
    `its ${scenarioPath} is ${guestPathOf(copies[0], project.rootMap)} here, and a path changes a run; ` +
      'say where the hunt has this folder with --project-path',
  );
}

/** Throws the reason if the hunt is not for this worker. */
export async function acceptHunt(project: Project, id: string, announced: Announcement): Promise<HuntPlan> {
  const { options, firstSeed } = announced;
  const path = findScenario(project, announced);
  const scenario = applyOptions(scenarioFromText(readText(path), guestPathOf(path, project.rootMap)), options);
  const plan = planHunt(scenario, { ...readHuntOptions(options), notice() {} }, []);
  plan.firstSeed = BigInt(firstSeed);
  // The hunt does the guiding.
  plan.guide = false;
  plan.midnightMs = announced.midnightMs;
  plan.setup.rootMap = project.rootMap;
  if (hashEnvironment(plan, id) !== announced.environmentHash) {
    const cause = scenario.inheritEnv ? 'the scenario inherits it' : `PATH is ${plan.setup.environment.PATH} here`;
    throw new UsageError(`the nodes would get another environment: ${cause}`);
  }
  const found = differences(await surveyProject(plan), announced.survey);
  if (found.length > 0) throw new UsageError(found.join('; '));
  return plan;
}
