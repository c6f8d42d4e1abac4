// Every entry in order of time. Only the rows in sight exist, so that a long run scrolls as well as a short one.
import type { Entry } from '../story.ts';
import { byId, element, seconds } from './dom.ts';
import type { View } from './view.ts';

/** On a narrow screen the text has a line of its own. */
const rowPx = () => (matchMedia('(max-width: 700px)').matches ? 38 : 20);
/** A row shows no more than this. The selected event is shown whole. */
const LONGEST_CELL = 400;

function rowOf(view: View, entry: Entry, index: number): HTMLElement {
  const cells = view.cellsOf(entry).map((text) => text.slice(0, LONGEST_CELL));
  const row = element(
    'div',
    {
      id: `row-${index}`,
      className: 'row',
      role: 'option',
      ariaSelected: `${entry === view.selected}`,
      ariaPosInSet: `${index + 1}`,
      ariaSetSize: `${view.entries.length}`,
      onclick: () => view.select(entry),
    },
    ...cells.map((text) => element('span', {}, text)),
  );
  Object.assign(row.style, { top: `${index * rowPx()}px`, height: `${rowPx()}px`, color: `var(--${entry.kind})` });
  return row;
}

function describe(entry: Entry, view: View): string {
  const took = entry.kind === 'message' ? `, arriving ${seconds(entry.endNs! - entry.atNs)} later` : '';
  return `${seconds(entry.atNs, 9)} ${view.whereOf(entry)}${took}\n${entry.text}`;
}

export function showList(view: View): void {
  const list = byId('list');
  const rows = byId('rows');
  const longest = Math.max(...view.story.lanes.map((name) => name.length));
  list.style.setProperty('--where', `min(${2 * longest + 3}ch, 45%)`);
  function drawRows(): void {
    const first = Math.floor(list.scrollTop / rowPx());
    const inSight = view.entries.slice(first, first + Math.ceil(list.clientHeight / rowPx()) + 1);
    rows.replaceChildren(...inSight.map((entry, offset) => rowOf(view, entry, first + offset)));
  }

  let shown: Pick<View, 'entries' | 'selected' | 'fromNs'> | undefined;
  view.onChange(() => {
    const { entries, selected, story, fromNs } = view;
    if (shown?.entries === entries && shown.selected === selected && shown.fromNs === fromNs) return;
    shown = { entries, selected, fromNs };
    const index = entries.indexOf(selected!);
    rows.style.height = `${entries.length * rowPx()}px`;
    if (view.isInSpan(selected)) {
      list.scrollTop = Math.min(index * rowPx(), Math.max(list.scrollTop, (index + 1) * rowPx() - list.clientHeight));
    } else list.scrollTop = (entries.findLastIndex(({ atNs }) => atNs < fromNs) + 1) * rowPx();
    list.setAttribute('aria-activedescendant', `row-${index}`);
    byId('count').textContent = `${entries.length} of ${story.entries.length} events`;
    const link = element('a', {
      href: `#event-${story.entries.indexOf(selected!)}`,
      ariaLabel: 'A link to this event',
    });
    byId('selected').replaceChildren(...(selected ? [link, describe(selected, view)] : []));
    drawRows();
  });
  list.addEventListener('scroll', drawRows);
  addEventListener('resize', drawRows);
}
