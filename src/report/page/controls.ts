// Search, filters, buttons and keys.
import type { EntryKind } from '../story.ts';
import { byId, element } from './dom.ts';
import type { View } from './view.ts';

const KINDS: Record<EntryKind, string> = {
  fault: 'faults',
  life: 'starts and stops',
  disk: 'power cuts',
  log: 'logs',
  sample: 'samples',
  message: 'messages',
  dropped: 'dropped',
};
const PAN_SHARE = 0.2;
const PAGE_ROWS = 10;

function toggle<Key>(view: View, hidden: Set<Key>, key: Key, name: string, colour: string): HTMLElement {
  const box = element('input', { type: 'checkbox', checked: true });
  box.onchange = () => {
    if (box.checked) hidden.delete(key);
    else hidden.add(key);
    view.filter();
  };
  const label = element('label', {}, box, name);
  label.style.color = label.style.accentColor = `var(--${colour})`;
  return label;
}

function listenForKeys(view: View, search: HTMLInputElement): void {
  const anywhere: Record<string, () => void> = {
    '/': () => search.select(),
    '+': () => view.zoom(0.5),
    '=': () => view.zoom(0.5),
    '-': () => view.zoom(2),
    '0': () => view.showWhole(),
    ArrowLeft: () => view.pan(-PAN_SHARE * view.spanNs),
    ArrowRight: () => view.pan(PAN_SHARE * view.spanNs),
  };
  const stepping = { ArrowUp: () => view.step(-1), ArrowDown: () => view.step(1) };
  const inSearch: typeof anywhere = { ...stepping, Enter: () => byId('list').focus() };
  // Elsewhere these keys scroll the page.
  const inEvents: typeof anywhere = {
    ...anywhere,
    ...stepping,
    PageUp: () => view.step(-PAGE_ROWS),
    PageDown: () => view.step(PAGE_ROWS),
    Home: () => view.step(-Infinity),
    End: () => view.step(Infinity),
  };
  addEventListener('keydown', (event) => {
    const isInEvents = event.target === byId('list') || event.target === byId('timeline');
    const action = (event.target === search ? inSearch : isInEvents ? inEvents : anywhere)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

export function showControls(view: View): void {
  const { entries, lanes } = view.story;
  const kinds = (Object.keys(KINDS) as EntryKind[]).filter((kind) => entries.some((entry) => entry.kind === kind));
  byId('kinds').append(...kinds.map((kind) => toggle(view, view.hiddenKinds, kind, KINDS[kind], kind)));
  byId('lanes').append(...lanes.map((name, lane) => toggle(view, view.hiddenLanes, lane, name, 'quiet')));
  byId('zoom-in').onclick = () => view.zoom(0.5);
  byId('zoom-out').onclick = () => view.zoom(2);
  byId('whole').onclick = () => view.showWhole();
  byId('ending').onclick = () => view.showEnding();

  const search = byId<HTMLInputElement>('search');
  search.oninput = () => {
    view.query = search.value;
    view.filter();
  };
  listenForKeys(view, search);
}
