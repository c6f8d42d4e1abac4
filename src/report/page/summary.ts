// The top of the page: what broke, the faults before it and how to see it again.
import { byId, element, seconds } from './dom.ts';
import type { View } from './view.ts';

function showOperations(view: View): void {
  const { operations } = view.story;
  const lines = operations.flatMap(({ invoke_line, return_line }) => [invoke_line, return_line ?? invoke_line]);
  // Only the order of the lines matters, and one early write would squeeze the rest into a corner.
  const order = [...new Set(lines)].sort((a, b) => a - b);
  const percent = (line?: number) => (line === undefined ? 100 : (100 * order.indexOf(line)) / order.length);
  const rows = operations
    .toSorted((a, b) => a.invoke_line - b.invoke_line)
    .map(({ role, text, invoke_line, return_line, invoke_ns, return_ns }) => {
      const bar = element('i', {});
      bar.style.marginLeft = `${percent(invoke_line)}%`;
      bar.style.width = `${percent(return_line) - percent(invoke_line)}%`;
      const label = element('span', {}, role === 'unexplained' ? `${text} (impossible)` : text);
      if (invoke_ns !== undefined) {
        const times = `${seconds(invoke_ns)}${return_ns === undefined ? '' : ` to ${seconds(return_ns)}`}`;
        label.append(' ', element('button', { onclick: () => view.goTo(invoke_ns) }, times));
      }
      return element('div', { className: `operation ${role}` }, label, element('span', {}, bar));
    });
  byId('operations').append(...rows);
  byId('history').hidden = rows.length === 0;
}

function showFaults(view: View): void {
  const { entries, conditions } = view.story;
  const faults = entries.filter(({ kind }) => kind === 'fault');
  const items = [
    ...conditions,
    ...faults.map((fault) => element('button', { onclick: () => view.select(fault) }, fault.text)),
  ];
  const list = byId('faults');
  for (const item of items.length > 0 ? items : ['None fired.']) list.append(element('li', {}, item));
  list.scrollTop = list.scrollHeight;
}

export function showSummary(view: View): void {
  const { name, verdict, reason, facts, details, replayCommand, omissions, diagnosis, commands } = view.story;
  byId('diagnosis').textContent = diagnosis.join('\n');
  byId('commands').textContent = commands.join('\n');
  const texts = { name, verdict, reason, facts, details: details.join('\n'), omissions: omissions.join(' ') };
  for (const [id, text] of Object.entries({ ...texts, replay: replayCommand })) byId(id).textContent = text;
  document.title = `${name} ${verdict} · Weft`;
  byId('verdict').className = verdict;
  byId('copy').onclick = () => {
    // The selection is there to copy by hand where a browser keeps its clipboard from files.
    getSelection()?.selectAllChildren(byId('replay'));
    navigator.clipboard?.writeText(replayCommand).catch(() => {});
  };
  showFaults(view);
  showOperations(view);
}
