// The files of /etc that tell one machine from another. The rest of it is the host's.
import { basename } from 'node:path';
import { GUEST_HOME } from '../../disk/mounts.ts';
import { nodeAddress, subnetOf } from '../../net/address.ts';
import { DOOR_PATH } from '../../wire/layout.ts';
import { NOTES_PATH } from '../../wire/notes.ts';
import { PRELOAD_PATH, SEED_PATH } from '../../wire/preload.ts';
import { STAND_IN_KEYS_PATH, STAND_IN_PATH } from '../../wire/stand-in.ts';
import { deviceNumber, openDevice } from './devices.ts';
import { identifier } from './identifiers.ts';
import { GUEST_GID, GUEST_UID, GUEST_USER } from './identity.ts';
import { type Entries, folder, lines, symlink, text } from './tree.ts';
import { USER_PATH_FOLDER } from './user-path.ts';

export const etcEntries: Entries = {
  hostname: lines(({ process }) => [process.node.spec.name]),
  // Other nodes are found through DNS, where faults can reach the lookup.
  hosts: lines(({ world, process: { node } }) => [
    '127.0.0.1\tlocalhost',
    '::1\tlocalhost ip6-localhost ip6-loopback',
    `${nodeAddress(subnetOf(world.network.spec), node.index)}\t${node.spec.name}`,
  ]),
  // Otherwise a node whose name has dots would look for others in its own domain first.
  'resolv.conf': text('nameserver 127.0.0.53', 'options ndots:0'),
  'nsswitch.conf': text(
    'hosts: files dns',
    ...['passwd', 'group', 'shadow', 'networks', 'protocols', 'services'].map((database) => `${database}: files`),
  ),
  'host.conf': text('multi on'),
  // Otherwise a server on `localhost` takes ::1, while its clients try only 127.0.0.1, as nodes have no IPv6 route.
  'gai.conf': text('precedence ::ffff:0:0/96 100'),
  passwd: text(
    'root:x:0:0:root:/root:/bin/sh',
    `${GUEST_USER}:x:${GUEST_UID}:${GUEST_GID}:${GUEST_USER}:${GUEST_HOME}:/bin/sh`,
    'nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin',
  ),
  group: text('root:x:0:', `${GUEST_USER}:x:${GUEST_GID}:`, 'nogroup:x:65534:'),
  // ICU reads the zone's name from the link. If the host lacks the target, glibc falls back to UTC anyway.
  localtime: symlink(({ world }) => `/usr/share/zoneinfo/${world.timeZone ?? 'UTC'}`),
  timezone: lines(({ world }) => [world.timeZone ?? 'UTC']),
  [basename(USER_PATH_FOLDER)]: folder({}),
  'machine-id': lines((viewer) => [identifier(viewer, 'machine-id')]),
  // Unlike LD_PRELOAD, this survives an emptied environment and does not show in it.
  'ld.so.preload': text(DOOR_PATH),
  [basename(DOOR_PATH)]: ({ outside }) => ({ type: 'file', bytes: outside.builtFile(DOOR_PATH) }),
  [basename(PRELOAD_PATH)]: ({ outside }) => ({ type: 'file', bytes: outside.builtFile(PRELOAD_PATH) }),
  [basename(NOTES_PATH)]: ({ outside }) => ({ type: 'file', bytes: outside.builtFile(NOTES_PATH) }),
  [basename(STAND_IN_PATH)]: ({ outside }) => ({ type: 'file', bytes: outside.builtFile(STAND_IN_PATH) }),
  [basename(STAND_IN_KEYS_PATH)]: ({ outside }) => ({ type: 'file', bytes: outside.builtFile(STAND_IN_KEYS_PATH) }),
  [basename(SEED_PATH)]: ({ world }) => ({
    type: 'device',
    rdev: deviceNumber(10, 241),
    open: (flags) => openDevice(world, 'seed', flags),
  }),
};
