// Every entry in order of time. Only the rows in sight exist, so that a long run scrolls as well as a short one.
import type { Entry } from '../story.ts';
import { byId, element, seconds } from './dom.ts';
import type { View } from './view.ts';

const ROW_PX = 20;

function whereOf({ lane, toLane }: Entry, lanes: string[]): string {
  return [lane, toLane].flatMap((index) => lanes[index!] ?? []).join(' → ');
}

function rowOf(view: View, entry: Entry, index: number): HTMLElement {
  const cells = [seconds(entry.atNs), whereOf(entry, view.story.lanes), entry.kind, entry.text];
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
  Object.assign(row.style, { top: `${index * ROW_PX}px`, height: `${ROW_PX}px`, color: `var(--${entry.kind})` });
  return row;
}

function describe(entry: Entry, lanes: string[]): string {
  const took = entry.kind === 'message' ? `, arriving ${seconds(entry.endNs! - entry.atNs)} later` : '';
  return `${seconds(entry.atNs, 9)} ${whereOf(entry, lanes)}${took}\n${entry.text}`;
}

export function showList(view: View): void {
  const list = byId('list');
  const rows = byId('rows');
  function drawRows(): void {
    const first = Math.floor(list.scrollTop / ROW_PX);
    const inSight = view.entries.slice(first, first + Math.ceil(list.clientHeight / ROW_PX) + 1);
    rows.replaceChildren(...inSight.map((entry, offset) => rowOf(view, entry, first + offset)));
  }

  let shown: Pick<View, 'entries' | 'selected'> | undefined;
  view.onChange(() => {
    const { entries, selected, story } = view;
    if (shown?.entries === entries && shown.selected === selected) return;
    shown = { entries, selected };
    const index = entries.indexOf(selected!);
    rows.style.height = `${entries.length * ROW_PX}px`;
    if (index >= 0) {
      list.scrollTop = Math.min(index * ROW_PX, Math.max(list.scrollTop, (index + 1) * ROW_PX - list.clientHeight));
    }
    list.setAttribute('aria-activedescendant', `row-${index}`);
    byId('count').textContent = `${entries.length} of ${story.entries.length} events`;
    byId('selected').textContent = selected ? describe(selected, story.lanes) : '';
    drawRows();
  });
  list.addEventListener('scroll', drawRows);
  addEventListener('resize', drawRows);
}
