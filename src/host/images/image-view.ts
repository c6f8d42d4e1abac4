// Unpacked images as guests see them, with the same questions as `HostView`.
import { constants } from 'node:fs';
import { toBytePath } from '../../disk/path-text.ts';
import { type HostEntry, type HostFile, IMAGE_PREFIX } from '../../disk/storage.ts';
import { SECOND } from '../../timeline/time.ts';
import { OpenFiles } from '../storage/open-files.ts';
import { cachedImage, contentPath, entryAt } from './cache.ts';

function find(path: string) {
  const [digest = ''] = path.slice(IMAGE_PREFIX.length).split('/', 1);
  return { digest, entry: entryAt(cachedImage(digest).root, path.slice(IMAGE_PREFIX.length + digest.length)) };
}

export class ImageView {
  private readonly files = new OpenFiles(constants.O_RDONLY);

  inspect(path: string): HostEntry | undefined {
    const { entry } = find(path);
    if (!entry) return undefined;
    const { type, mode, uid, gid, seconds, sizeBytes = 0, target = '' } = entry;
    return { type, mode, owner: { uid, gid }, modifiedNs: BigInt(seconds) * SECOND, sizeBytes, target };
  }

  stat(path: string): HostEntry | undefined {
    return this.inspect(path);
  }

  open(path: string): HostFile | undefined {
    const entry = this.inspect(path);
    return entry?.type === 'file' ? entry : undefined;
  }

  list(path: string): string[] {
    return Object.keys(find(path).entry?.entries ?? {});
  }

  expose(path: string): string {
    const { digest, entry } = find(path);
    return toBytePath(contentPath(digest, entry!));
  }

  read(path: string, offset: number, lengthBytes: number): Uint8Array {
    return this.files.read(this.expose(path), offset, lengthBytes);
  }

  closeFiles(): void {
    this.files.closeAll();
  }
}
