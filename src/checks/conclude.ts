import type { Ending, Evidence } from './check.ts';
import { type Checking, checkOutputEnd, report } from './checking.ts';
import { checkOf } from './kinds/index.ts';

/** Asks each check for its judgement of the whole run, and returns what they have to show. */
export async function conclude(checking: Checking, ending: Ending): Promise<Evidence> {
  for (const { name, state } of checking.each) if (!checking.failure) await checkOf(name).ask?.(state, ending);
  for (const node of checking.output.keys()) checkOutputEnd(checking, node, ending.endNs);
  const evidence: Evidence = {};
  for (const { name, demand, state } of checking.failure ? [] : checking.each) {
    const { failures, lacks } = await checkOf(name).end(state, ending, checking.rounds);
    report(checking, name, failures);
    evidence[demand] = lacks === undefined || `${name}: ${lacks}`;
  }
  return evidence;
}

/** What the checks have seen that fails no run. */
export function remarksOf({ each, known }: Checking) {
  return {
    sometimes: Object.fromEntries(
      each.flatMap(({ name, state }) => Object.entries(checkOf(name).sometimes?.(state) ?? {})),
    ),
    open: known.flatMap(({ check, pattern, note, firstMessage: message, count }) =>
      message === undefined ? [] : { check, match: pattern, note, message, count },
    ),
  };
}
