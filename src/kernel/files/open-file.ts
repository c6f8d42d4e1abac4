// The description of an open file or directory, or with O_PATH of any inode.
import { EBADF } from '../../base/errno.ts';
import { type FileSystem, pathOf, placeOf } from '../../disk/file-system.ts';
import type { Inode, Place } from '../../disk/inode.ts';
import { type Call, fail } from '../call.ts';
import { describeBase, type Description, type DescriptionBase } from '../descriptors/description.ts';
import { O_PATH } from '../descriptors/flags.ts';
import { descriptionAt } from '../descriptors/table.ts';

export interface OpenFile extends DescriptionBase {
  kind: 'file';
  files: FileSystem;
  inode: Inode;
  /** The name that it was opened by, which matters when the inode has several. */
  place: Place;
  /** For a directory, an index into `listing`. */
  offset: number;
  listing: string[] | undefined;
  /** Whether it has been mapped shared and writable. */
  mapped: boolean;
  /** How many of the file's failed writebacks came before it was opened, or have been reported through it. */
  knownFailures: number;
}

export function describeFile(call: Call, inode: Inode, { parent, name }: Place, flags: number): OpenFile {
  inode.opens++;
  const { files } = call.process.node;
  const { id, references, openedNs, waitable } = describeBase(call.world, flags);
  const place = { parent, name };
  return {
    kind: 'file',
    id,
    flags,
    references,
    openedNs,
    waitable,
    files,
    inode,
    place,
    offset: 0,
    listing: undefined,
    mapped: false,
    knownFailures: (inode.type === 'file' && inode.failedWritebacks) || 0,
  };
}

/** A description that can do more than name a place. */
export function usableAt(call: Call, fd: number): Description {
  const description = descriptionAt(call, fd);
  return description.flags & O_PATH ? fail(EBADF) : description;
}

/** Where the file is now, or was last. */
export function placeOfFile({ files, inode, place }: OpenFile): Place {
  return place.parent?.entries.get(place.name) === inode ? place : placeOf(files, inode);
}

export function pathOfDescription(description: Description): string | undefined {
  if (description.kind !== 'file') return undefined;
  const place = placeOfFile(description);
  return place.parent ? pathOf(description.files, place) : `/${place.name}`;
}
