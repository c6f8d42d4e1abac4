// Asks one node for its state, by HTTP or by a command.
import { capturedText, isCutOff } from '../base/capture.ts';
import { parseExactJson } from '../checks/json.ts';
import type { SampleSpec } from '../checks/kinds/sample.ts';
import type { EventWaiter } from '../kernel/scheduling/blocking.ts';
import { advanceRequest, closeRequest, type Reply, startRequest } from '../net/http-request.ts';
import { lastWords } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import type { GuestNode } from '../world.ts';
import { type Command, startCommand, stopCommand } from './command.ts';
import type { Answer, Probe } from './state.ts';

export function startProbe(run: Run, source: SampleSpec['source'], node: GuestNode): Probe {
  if (!node.main) return { node, answer: { error: 'it is not running' } };
  if ('command' in source) {
    const words = source.command.map((word) => word.replaceAll('{node}', node.spec.name));
    return { node, command: startCommand(run, words, node) };
  }
  const request = startRequest(run.state.world.network, node.index, source.port, source.path);
  const probe = { node, request };
  const watcher: EventWaiter = { event: { owner: 'observer', step: 'socket', probe } };
  request.client.waitable.waiters.push(watcher);
  return probe;
}

function replyOf({ status, stdout, stderr }: Command): Reply | undefined {
  if (status === undefined) return undefined;
  if (status === 0) return isCutOff(stdout) ? { error: 'the answer is too long' } : { text: capturedText(stdout) };
  const said = lastWords(capturedText(stderr).split('\n'));
  return { error: `the command exited with status ${status}${said && `: ${said}`}` };
}

function answerOf(reply: Reply): Answer {
  if ('error' in reply) return reply;
  try {
    return { sample: parseExactJson(reply.text) };
  } catch {
    return { sample: reply.text.trim() };
  }
}

export function endProbe(run: Run, probe: Probe, reply: Reply): void {
  if (probe.answer) return;
  probe.answer = answerOf(reply);
  if (probe.request) closeRequest(run.state.world.network, probe.request, 'text' in reply);
  if (probe.command) stopCommand(run, probe.command);
}

export function advanceProbe(run: Run, probe: Probe): void {
  if (probe.answer) return;
  const reply = probe.request ? advanceRequest(run.state.world.network, probe.request) : replyOf(probe.command!);
  if (reply) endProbe(run, probe, reply);
}
