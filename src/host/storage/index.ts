import type { FileSystem } from '../../disk/file-system.ts';
import { CHUNK_BYTES, type Storage } from '../../disk/storage.ts';
import type { RootMap } from '../root-map.ts';
import { BlobStore } from './blob-store.ts';
import { exportDisk, writeThrough } from './export.ts';
import { HostView } from './host-view.ts';

export interface StorageOptions {
  /** Made when it is needed, and removed with the storage. */
  scratchDir: string;
  /** Guests see neither these, nor the scratch folder, nor any `.weft`. */
  hiddenPaths: string[];
  rootMap?: RootMap;
}

/** Unlike those of `Storage`, the paths here are ordinary strings. */
export interface HostStorage extends Storage {
  /** An independent copy, for a world that was cloned at the same moment. */
  fork(scratchDir: string): HostStorage;
  /** The host files whose content guests of this storage, or of its forks, read or mapped. */
  loadedFiles(): string[];
  /** The host's names in each folder that was listed. */
  listings: ReadonlyMap<string, string[]>;
  /** Puts what the node wrote into `dir`, under its absolute path. False if it wrote nothing. */
  exportDisk(files: FileSystem, dir: string): boolean;
  /** Makes these folders on the host match the node's, deletions included. */
  writeThrough(files: FileSystem, dirs: string[]): void;
  dispose(): void;
}

export function createStorage({ scratchDir, hiddenPaths, rootMap }: StorageOptions): HostStorage {
  return assemble(new HostView([...hiddenPaths, scratchDir], rootMap), new BlobStore(scratchDir));
}

function assemble(view: HostView, blobs: BlobStore): HostStorage {
  const storage: HostStorage = {
    inspect: (path) => view.inspect(path),
    list: (path) => view.list(path),
    isReadable: (path) => view.isReadable(path),
    readHost: (path, offset, lengthBytes) => view.read(path, offset, lengthBytes),
    exposeHost: (path) => view.expose(path),
    createBlob(hostFile) {
      const entry = hostFile === undefined ? undefined : view.inspect(hostFile);
      if (entry?.type !== 'file') return blobs.create();
      if (entry.sizeBytes > CHUNK_BYTES) return blobs.createFromFile(view.expose(hostFile!), entry.sizeBytes);
      const blob = blobs.create();
      blobs.write(blob, 0, view.read(hostFile!, 0, entry.sizeBytes));
      return blob;
    },
    readBlob: (blob, offset, lengthBytes) => blobs.read(blob, offset, lengthBytes),
    writeBlob: (blob, offset, bytes) => blobs.write(blob, offset, bytes),
    resizeBlob: (blob, sizeBytes) => blobs.resize(blob, sizeBytes),
    deleteBlob: (blob) => blobs.delete(blob),
    exposeBlob: (blob) => blobs.expose(blob),
    fork(scratchDir) {
      view.hide(scratchDir);
      return assemble(view, blobs.fork(scratchDir));
    },
    loadedFiles: () => view.loadedFiles(),
    listings: view.listings,
    exportDisk: (files, dir) => exportDisk(storage, blobs, files, dir),
    writeThrough: (files, dirs) => dirs.forEach((dir) => writeThrough(storage, blobs, view, files, dir)),
    dispose() {
      view.closeFiles();
      blobs.dispose();
    },
  };
  return storage;
}
