import { followToInode, pathOf } from '../../disk/file-system.ts';
import type { Directory } from '../../disk/inode.ts';
import type { GuestNode, Kernel } from '../../world.ts';
import type { Process } from '../process/process.ts';

export interface FileContext {
  cwd: Directory;
  umask: number;
}

/** `cwd` is absolute, with one character for each byte. Returns nothing if the node has no such folder. */
export function createFileContext({ outside }: Kernel, node: GuestNode, cwd: string): FileContext | undefined {
  const directory = followToInode(outside.storage, node.files, cwd);
  return directory?.type === 'directory' ? { cwd: directory, umask: 0o022 } : undefined;
}

export function currentDirectory(process: Process): string {
  return pathOf(process.node.files, process.files.cwd);
}
