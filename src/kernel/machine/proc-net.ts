// /proc/net, which `netstat`, `ss`, `lsof` and health checks read.
import { ANY, type Endpoint, type IpFamily } from '../../net/address.ts';
import { interfacesOf } from '../../net/interfaces.ts';
import { type IpSocket, remoteOf } from '../../net/ports.ts';
import { socketOf } from '../sockets/index.ts';
import { writeAddress } from '../sockets/names.ts';
import { GUEST_UID } from './identity.ts';
import { type Entry, folder, lines, type Viewer } from './tree.ts';

const STATES = { established: 1, synSent: 2, finWait2: 5, close: 7, closeWait: 8, listen: 10 };
const DEVICE_COUNTERS = 16;

const hex = (value: number, digits: number) => value.toString(16).toUpperCase().padStart(digits, '0');
const hostOf = ({ world, process }: Viewer) => world.network.hosts[process.node.index]!;

function endpointText({ address, port }: Endpoint, family: IpFamily): string {
  const bytes = Buffer.alloc(family === 4 ? 4 : 16);
  writeAddress(bytes, 0, address, family);
  return `${bytes.swap32().toString('hex').toUpperCase()}:${hex(port, 4)}`;
}

/** Undefined for a socket that Linux does not list. */
function stateOf(socket: IpSocket): number | undefined {
  if (socket.protocol === 'udp') return socket.remote ? STATES.established : STATES.close;
  const { listener, end } = socket;
  if (listener) return STATES.listen;
  if (!end || end.state === 'closed') return undefined;
  if (end.state === 'connecting') return STATES.synSent;
  return end.finReceived ? STATES.closeWait : end.writeShut ? STATES.finWait2 : STATES.established;
}

function socketsOf(viewer: Viewer, protocol: IpSocket['protocol']): Set<IpSocket> {
  const host = hostOf(viewer);
  const bound = [...host.ports[protocol].values()].flatMap((sharing) => [...sharing]);
  const connected = protocol === 'tcp' ? [...viewer.world.network.ends].map(({ socket }) => socket) : [];
  return new Set([...bound, ...connected.filter((socket) => socket.host === host)]);
}

/** A descriptor's link names its socket by this number. */
function inodeNumbers({ process }: Viewer): Map<object | undefined, number> {
  const slots = [...process.node.processes.values()].flatMap(({ slots }) => slots.flatMap((slot) => slot ?? []));
  return new Map(slots.map(({ description }) => [socketOf(description), description.id]));
}

function socketTable(protocol: IpSocket['protocol'], family: IpFamily): Entry {
  return lines((viewer) => {
    const inodes = inodeNumbers(viewer);
    const listed = [...socketsOf(viewer, protocol)].filter((socket) => socket.family === family && stateOf(socket));
    const rows = listed.map((socket, slot) => {
      const remote = remoteOf(socket) ?? { address: ANY[family], port: 0 };
      const ends = `${endpointText(socket.local, family)} ${endpointText(remote, family)} ${hex(stateOf(socket)!, 2)}`;
      const idle = '00000000:00000000 00:00000000 00000000';
      return `${`${slot}`.padStart(4)}: ${ends} ${idle}  ${GUEST_UID}        0 ${inodes.get(socket) ?? 0} 1 ${hex(0, 16)}`;
    });
    return [
      '  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode',
      ...rows,
    ];
  });
}

const devices = lines((viewer) => [
  'Inter-|   Receive                                                |  Transmit',
  ' face |bytes    packets errs drop fifo frame compressed multicast|bytes    packets errs drop fifo colls carrier compressed',
  ...interfacesOf(hostOf(viewer)).map(({ name }) => `${name.padStart(6)}:${' 0'.repeat(DEVICE_COUNTERS)}`),
]);

export const networkFolder = folder({
  tcp: socketTable('tcp', 4),
  tcp6: socketTable('tcp', 6),
  udp: socketTable('udp', 4),
  udp6: socketTable('udp', 6),
  dev: devices,
});
