// Weft's own session with a guest's inspector. It makes the first stop, and hears of each later one, whoever set it.
import type { Inlet } from '../live/inlet.ts';
import type { VisitNews } from '../run/input/visits.ts';
import type { InspectorAddress } from './target.ts';
import { FrameReader, textFrame, upgradeRequest } from './websocket.ts';

const FIRST_STOP = `// Weft holds the whole world here. Set your breakpoints, then resume.
debugger;
//# sourceURL=weft-hold.js`;

const OPENING = [
  { method: 'NodeRuntime.notifyWhenWaitingForDisconnect', params: { enabled: true } },
  { method: 'Debugger.enable' },
  // Unlike Debugger.pause, this also stops a process that is idle.
  { method: 'Runtime.evaluate', params: { expression: FIRST_STOP } },
];

const STATES: Record<string, OwnSession['state']> = {
  'Debugger.paused': 'paused',
  'Debugger.resumed': 'running',
  'NodeRuntime.waitingForDisconnect': 'over',
};

export class OwnSession {
  state: 'running' | 'paused' | 'over' = 'running';
  private readonly reader = new FrameReader();

  constructor(
    private readonly inlet: Inlet,
    readonly visit: number,
    readonly address: InspectorAddress,
  ) {
    inlet.inject({ type: 'connect', visit, node: address.node, port: address.port });
    inlet.inject({ type: 'data', visit, bytes: upgradeRequest(address.path) });
  }

  /** One at a time: Node spins for ever if it pauses in one message while another is queued. */
  private sendCommand(id: number): void {
    if (!OPENING[id]) return;
    this.inlet.inject({ type: 'data', visit: this.visit, bytes: textFrame(JSON.stringify({ id, ...OPENING[id] })) });
  }

  hear({ received, state }: VisitNews): void {
    const wasUpgraded = this.reader.upgraded;
    for (const text of this.reader.read(received)) {
      const { id, method = '' } = JSON.parse(text) as { id?: number; method?: string };
      if (id !== undefined) this.sendCommand(id + 1);
      this.state = STATES[method] ?? this.state;
    }
    if (this.reader.upgraded && !wasUpgraded) this.sendCommand(0);
    if (state === 'ended' || state === 'failed') this.state = 'over';
  }
}
