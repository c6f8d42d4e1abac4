// Gives the machine's synthetic files short-lived inodes, so that the other handlers need not tell them apart.
import { joinPath, listNames, lookup } from '../../disk/directory.ts';
import { createInode, type Directory, type Inode, type Shape } from '../../disk/inode.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { lookupSynthetic, mayBeSynthetic } from '../machine/synthetic.ts';
import type { Synthetic, Viewer } from '../machine/tree.ts';

export interface Child {
  inode: Inode | undefined;
  synthetic: Synthetic | undefined;
}

export function childOf(viewer: Viewer, directory: Directory, name: string): Child {
  const { storage } = viewer.outside;
  const parentPath = directory === viewer.process.node.files.root ? '/' : directory.machinePath;
  const path = parentPath === undefined ? undefined : joinPath(parentPath, name);
  if (path === undefined || !mayBeSynthetic(path)) {
    return { inode: lookup(storage, directory, name), synthetic: undefined };
  }

  const synthetic = lookupSynthetic(viewer, path);
  let inode = !synthetic || synthetic.type === 'directory' ? lookup(storage, directory, name) : undefined;
  if (synthetic && synthetic.type !== 'missing' && inode?.type !== 'directory') {
    inode = createInode(viewer.process.node.files.machineDevice, path, shapeOf(synthetic));
    Object.assign(inode, { parent: directory, name, links: 1 });
    if (synthetic.type === 'file') Object.assign(inode, { text: synthetic.bytes });
    if (synthetic.type === 'device') Object.assign(inode, { deviceNumber: synthetic.rdev });
  }
  if (inode?.type === 'directory' && (synthetic || parentPath === '/')) inode.machinePath = path;
  return { inode, synthetic };
}

function shapeOf(synthetic: Exclude<Synthetic, { type: 'missing' }>): Shape {
  switch (synthetic.type) {
    case 'directory':
      return { type: 'directory', mode: 0o555 };
    case 'file':
      return { type: 'file', mode: 0o444, sizeBytes: synthetic.bytes.length };
    case 'device':
      return { type: 'device', mode: 0o666 };
    case 'symlink':
      return synthetic;
    case 'descriptor':
      return { type: 'symlink', target: operationsOf(synthetic.description).link(synthetic.description) };
  }
}

export function namesIn(viewer: Viewer, directory: Directory): string[] {
  const names = listNames(viewer.outside.storage, directory);
  const synthetic = directory.machinePath && lookupSynthetic(viewer, directory.machinePath);
  return synthetic && synthetic.type === 'directory' ? [...new Set([...synthetic.names, ...names])] : names;
}
