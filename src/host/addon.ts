import { WeftError } from '../base/errors.ts';
import { packagePath, requireFromPackage } from '../base/package-path.ts';
import { glibcVersion, requireSupportedPlatform, unsupportedPlatform } from '../base/platform.ts';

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
  /** Moves the broker to a core of its own, or back to its guests'. Returns whether it now has one. */
  useSpareCore(wanted: boolean): boolean;
  releaseCore(): void;
  /** Grows while the broker, on a spare core, or a guest is kept from running. */
  lostMs(): number;
  withdrawRelay(): void;
  /** Copies the parts of a file that hold data, which Node cannot find. Returns 0 or an errno. */
  copyExtents(fromFd: number, toFd: number): number;
}

let loaded: Addon | undefined;

/** A process that has run guests keeps to one core, and so would the processes that it starts. */
export const releaseCore = () => loaded?.releaseCore();

export function addon(): Addon {
  if (loaded) return loaded;
  requireSupportedPlatform();
  try {
    return (loaded = requireFromPackage(packagePath('dist/addon.node')) as Addon);
  } catch (error) {
    if (!glibcVersion()) throw unsupportedPlatform('a Linux with another C library');
    throw new WeftError(`Weft's native addon does not load (${(error as Error).message}); install Weft again`);
  }
}
