// The report's script, which runs in the reader's browser.
import type { Story } from '../story.ts';
import { showControls } from './controls.ts';
import { byId } from './dom.ts';
import { showList } from './list.ts';
import { showSummary } from './summary.ts';
import { showTimeline } from './timeline.ts';
import { View } from './view.ts';

const view = new View(JSON.parse(byId('story').textContent) as Story);
for (const show of [showSummary, showControls, showTimeline, showList]) show(view);
view.showEnding();

function followLink(): void {
  const entry = view.story.entries[Number(/^#event-(\d+)$/.exec(location.hash)?.[1])];
  if (entry) view.select(entry);
}
addEventListener('hashchange', followLink);
followLink();
