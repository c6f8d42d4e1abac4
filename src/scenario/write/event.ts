import { ifDefined } from '../../base/defined.ts';
import { faultOf } from '../../faults/kinds/index.ts';
import { formatDuration } from '../../spec/duration.ts';
import { writeKeys } from '../../spec/keys.ts';
import type { EventSpec } from '../../spec/scenario.ts';
import type { EventFile } from '../format/event.ts';
import { type Spelling, writeTime } from './spelling.ts';

export function writeEvent({ id, drawn, trigger, action, forNs, untilNs }: EventSpec, spell: Spelling): EventFile {
  const when =
    'atNs' in trigger
      ? { at: formatDuration(trigger.atNs) }
      : {
          on: {
            ...trigger.on,
            node: spell.node(trigger.on.node),
            path: ifDefined(trigger.on.path, spell.path),
            peer: ifDefined(trigger.on.peer, spell.node),
          },
        };
  const written = { type: action.type, ...writeKeys<object>(faultOf(action).keys, action, spell.nodes) };
  return { id, drawn, ...when, for: writeTime(forNs), until: writeTime(untilNs), action: written };
}
