import { WeftError } from '../base/errors.ts';
import { packagePath, requireFromPackage } from '../base/package-path.ts';

export interface Channel {
  readonly memory: ArrayBuffer;
  spawn(shimPath: string): number;
  pass(child: Channel): void;
  send(lengthBytes: number): void;
  receive(timeoutMs: number): boolean;
  close(): void;
}

interface Addon {
  Channel: new (sharedMemory: boolean) => Channel;
  /** The wait status, or -1 while the process lives. */
  reap(hostPid: number, block: boolean): number;
  claimCore(): void;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new WeftError(
      `Weft needs x86-64 Linux with glibc, and this is ${process.platform} on ${process.arch}; run it in an x86-64 Linux container or VM`,
    );
  }
  return (loaded ??= requireFromPackage(packagePath('dist/addon.node')) as Addon);
}
