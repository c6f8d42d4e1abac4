// One folder on every node's PATH stands for the user's own folders. The user's PATH itself would make each shell give
// another run, where this shows only in the programs that guests look for.
import type { Kernel } from '../../world.ts';

export const USER_PATH_FOLDER = '/etc/weft-path';

/** Programs find their own files from where they are, so an exec must not see the link either. */
export function programLinkedAt({ outside }: Kernel, path: string): string | undefined {
  const name = path.startsWith(`${USER_PATH_FOLDER}/`) ? path.slice(USER_PATH_FOLDER.length + 1) : '/';
  return name.includes('/') ? undefined : outside.findUserProgram(name);
}
