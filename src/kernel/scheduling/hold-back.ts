import type { TcpSocket } from '../../net/tcp/connection.ts';
import { after, later } from '../../timeline/time.ts';
import type { World } from '../../world.ts';

/** Keeps the call that has just arrived waiting. If it sends to another node on `sender`, the message is late instead. */
export function holdBack({ scheduler, timeline, network }: World, lagNs: bigint, sender?: Partial<TcpSocket>): void {
  const path = sender?.protocol === 'tcp' ? sender.end?.out : undefined;
  if (path && path.link.from !== path.link.to) {
    path.lastArrivalNs = later(path.lastArrivalNs, after(timeline.nowNs, lagNs));
    return;
  }
  scheduler.lagNs = after(scheduler.lagNs ?? 0n, lagNs);
  if (scheduler.running) network.hosts[scheduler.running.owner.node.index]!.laggedNs += lagNs;
}
