import { basename } from 'node:path';
import { ENXIO } from '../../base/errno.ts';
import { CHANNEL_PATH } from '../../wire/notes.ts';
import { fail } from '../call.ts';
import { ASSERTION_STREAM, openStream } from '../descriptors/console.ts';
import { DEVICE_MINORS, type DeviceName, deviceNumber, openDevice } from './devices.ts';
import { type Entries, entriesOf, type Entry, folder, symlink } from './tree.ts';

function memoryDevice(name: DeviceName): Entry {
  const rdev = deviceNumber(1, DEVICE_MINORS[name]);
  return ({ world }) => ({ type: 'device', rdev, open: (flags) => openDevice(world, name, flags) });
}

const ASSERTIONS_NAME = basename(CHANNEL_PATH);
/** What guests write here goes straight to the observer, so neither a crash nor a disk fault can lose it. */

const assertions: Entry = ({ world, process }) => ({
  type: 'device',
  rdev: deviceNumber(10, 240),
  open: () => openStream(world, process.node, ASSERTION_STREAM),
});

const usual = {
  ...entriesOf(Object.keys(DEVICE_MINORS) as DeviceName[], (name) => [name, memoryDevice(name)]),
  // No guest has a controlling terminal.
  tty: () => ({ type: 'device', rdev: deviceNumber(5, 0), open: () => fail(ENXIO) }),
  fd: symlink(() => '/proc/self/fd'),
  stdin: symlink(() => '/proc/self/fd/0'),
  stdout: symlink(() => '/proc/self/fd/1'),
  stderr: symlink(() => '/proc/self/fd/2'),
  // Only listed here: its contents are on the node's disk.
  shm: folder({}),
} satisfies Entries;

export const dev = folder(({ world }) => (world.hasChannel ? { ...usual, [ASSERTIONS_NAME]: assertions } : usual));
