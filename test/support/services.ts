import { execFileSync } from 'node:child_process';
import { packagePath } from '../../src/base/package-path.ts';

/** The folder whose `node_modules` holds the real packages, which are installed first if they are missing. */
export function servicesFolder(): string {
  execFileSync('sh', [packagePath('scripts/install-services.sh')], { stdio: ['ignore', 'inherit', 'inherit'] });
  return packagePath('test/services');
}

/** Variables that let a CommonJS guest in any folder require those packages. */
export function servicesEnvironment(): Record<string, string> {
  return { NODE_PATH: `${servicesFolder()}/node_modules` };
}
