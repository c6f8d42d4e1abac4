import { movePath } from '../base/paths.ts';

/** For a project that has moved since a run was recorded: guests see it at `guest`, while it really is at `host`. */
export interface RootMap {
  guest: string;
  host: string;
}

export function guestPathOf(hostPath: string, rootMap: RootMap | undefined): string {
  return rootMap ? movePath(hostPath, rootMap.host, rootMap.guest) : hostPath;
}

export function hostPathOf(guestPath: string, rootMap: RootMap | undefined): string {
  return rootMap ? movePath(guestPath, rootMap.guest, rootMap.host) : guestPath;
}
