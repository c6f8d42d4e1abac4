import type { DetailEvents } from '../../folder/format.ts';
import { ACK } from '../../net/tap.ts';
import type { Run } from '../../run/run.ts';
import type { Extension } from '../../run/setup.ts';
import { NEVER } from '../../timeline/time.ts';
import type { GuestNode } from '../../world.ts';
import { packetTap } from '../packet-tap.ts';
import type { Detail } from './detail.ts';
import { addMessage, addWrite, MESSAGE_BYTES, WRITE_BYTES } from './records.ts';
import { Ring } from './ring.ts';

const KEPT_MESSAGES = 10_000;
const KEPT_WRITES = 10_000;
const KEPT_LIVES = 5000;
const KEPT_POWER_CUTS = 500;

/** Keeps the detail that leads up to the end of a run, or to an earlier time. */
export class DetailRecorder implements Extension {
  private run!: Run;
  private readonly messages = new Ring(MESSAGE_BYTES, KEPT_MESSAGES);
  private readonly writes = new Ring(WRITE_BYTES, KEPT_WRITES);
  private readonly lives: DetailEvents['lives'] = [];
  private readonly logBytes: number[] = [];
  private readonly tap = packetTap((packet) => {
    const saysNothing = packet.flags === ACK && packet.bytes.length === 0;
    if (!saysNothing && packet.sentNs <= this.untilNs) addMessage(this.messages, packet);
  });

  constructor(private readonly untilNs = NEVER) {}

  attach(run: Run): void {
    this.run = run;
    this.tap.attach(run);
  }

  breathe(): void {
    this.tap.breathe();
  }

  output({ index: node }: GuestNode, _: number, bytes: Uint8Array): void {
    const offsetBytes = this.logBytes[node] ?? 0;
    const { nowNs } = this.run.state.world.timeline;
    this.logBytes[node] = offsetBytes + bytes.length;
    if (nowNs > this.untilNs) return;
    addWrite(this.writes, { atNs: Number(nowNs), node, offsetBytes, sizeBytes: bytes.length });
  }

  lifeChanged({ index: node }: GuestNode, up: boolean, text: string): void {
    this.lives.push({ atNs: Number(this.run.state.world.timeline.nowNs), node, up, text });
    if (this.lives.length === 2 * KEPT_LIVES) this.lives.splice(0, KEPT_LIVES);
  }

  detail(): Detail {
    this.breathe();
    const { lives, messages, writes, untilNs } = this;
    const powerCuts = this.run.state.powerCuts.slice(-KEPT_POWER_CUTS);
    const events = {
      lives,
      powerCuts: powerCuts.map((cut) => ({ ...cut, atNs: Number(cut.atNs) })),
      messageCount: messages.count,
      writeCount: writes.count,
      untilNs: untilNs === NEVER ? undefined : Number(untilNs),
    };
    return { events, messages: messages.oldestFirst(), writes: writes.oldestFirst() };
  }
}
