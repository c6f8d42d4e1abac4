// Joining and leaving groups. Each returns 0 or a negated errno.
import { EADDRINUSE, EADDRNOTAVAIL, EINVAL } from '../base/errno.ts';
import { isMulticast } from './address.ts';
import type { UdpSocket } from './udp.ts';

export function joinGroup(socket: UdpSocket, group: string, source?: string): number {
  if (!isMulticast(group)) return -EINVAL;
  const sources = socket.groups.get(group);
  if (source === undefined && sources) return -EADDRINUSE;
  if (source !== undefined && sources?.has(source)) return -EADDRNOTAVAIL;
  socket.groups.set(group, new Set(source === undefined ? [] : [...(sources ?? []), source]));
  return 0;
}

export function leaveGroup(socket: UdpSocket, group: string, source?: string): number {
  const sources = socket.groups.get(group);
  if (!sources) return source === undefined ? -EADDRNOTAVAIL : -EINVAL;
  if (source !== undefined && !sources.delete(source)) return -EADDRNOTAVAIL;
  if (source === undefined || sources.size === 0) socket.groups.delete(group);
  return 0;
}
