import { release } from 'node:os';
import { WeftError } from './errors.ts';

export const USE_A_CONTAINER = 'run it in an x86-64 Linux container or VM, such as the node:26 image';

export function atLeast(version: string, major: number, minor: number): boolean {
  const [hasMajor = 0, hasMinor = 0] = version.split('.').map((part) => parseInt(part));
  return hasMajor > major || (hasMajor === major && hasMinor >= minor);
}

export function unsupportedPlatform(found: string): WeftError {
  return new WeftError(`Weft needs x86-64 Linux 5.11 or later with glibc, and this is ${found}; ${USE_A_CONTAINER}`);
}

export function requireSupportedPlatform(): void {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw unsupportedPlatform(`${process.platform} on ${process.arch}`);
  }
  if (!atLeast(release(), 5, 11)) throw unsupportedPlatform(`Linux ${release()}`);
}

/** Undefined under another C library. It takes milliseconds, so it is asked only when something is wrong. */
export function glibcVersion(): string | undefined {
  return (process.report.getReport() as { header: { glibcVersionRuntime?: string } }).header.glibcVersionRuntime;
}
