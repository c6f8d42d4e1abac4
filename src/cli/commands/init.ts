import { EXIT } from '../../base/exit-status.ts';
import { quote } from '../../base/quote.ts';
import { indented } from '../../base/words.ts';
import { defineCommand } from '../command.ts';
import { STAND_IN_FILE } from '../init/drafts.ts';
import { init, SCENARIO_FILE } from '../init/init.ts';
import { subjectIn } from '../init/project-command.ts';
import { JSON_OUTPUT } from '../options.ts';
import { answer, printable, say } from '../output.ts';

export const initCommand = defineCommand({
  syntax: 'init',
  summary: 'Write a working scenario for the project in this folder',
  usage: 'weft init [-- COMMAND...]',
  accepts: JSON_OUTPUT,
  examples: [['weft init', 'For the Compose file, the start script or else the tests'], ['weft init -- node api.js']],
  takesGuestCommand: true,
  runsGuests: true,
  async perform(options, given) {
    const subject = subjectIn(process.cwd(), given);
    say(`trying out ${[subject.command?.map(quote).join(' '), subject.compose].filter(Boolean).join(' on ')}`);
    const { written, trial, missed, drafted, remarks } = await init(process.cwd(), subject);
    const outside = missed.map((host) =>
      drafted.includes(host)
        ? `guests tried ${host}, which ${STAND_IN_FILE} now answers for; make it answer as that would`
        : `guests tried ${host}, which is outside the simulation; add a node for it`,
    );
    const next =
      trial.verdict === 'passed'
        ? ['it passes without faults', `look for a failure with: weft hunt ${SCENARIO_FILE}`]
        : [
            `it does not pass yet, even without faults: ${trial.reason}`,
            ...indented(trial.details),
            'nodes get neither your environment nor your network: give them "env", and add a node for each server they need',
            `then see what they print with: weft run ${SCENARIO_FILE} --verbose`,
          ];
    const lines = [`wrote ${written.join(' and ')}`, ...remarks, ...outside, ...next].map(printable);
    answer(options, { written, outside_hosts: missed, verdict: trial.verdict, reason: trial.reason }, lines);
    return EXIT[trial.verdict];
  },
});
