import type { FileSystem } from '../../disk/file-system.ts';
import { type BlobId, CHUNK_BYTES, type Storage } from '../../disk/storage.ts';
import { ImageView } from '../images/image-view.ts';
import { BlobStore, type MappedBlobs } from './blob-store.ts';
import { exportDisk } from './export.ts';
import { HostView, type ViewOptions } from './host-view.ts';
import { type Sightings, sightingsOf } from './sightings.ts';
import { type Writer, WriteThrough } from './write-through.ts';

export interface StorageOptions extends ViewOptions {
  /** Made when it is needed, hidden from guests, and removed with the storage. */
  scratchDir: string;
}

/** Unlike those of `Storage`, the paths here are ordinary strings. */
export interface HostStorage extends Storage {
  /** An independent copy, for a world that was cloned at the same moment. */
  fork(scratchDir: string, mapped: MappedBlobs): HostStorage;
  /** The blob that a guest's mapping of this host file shows, if any. */
  blobAt(hostPath: string): BlobId | undefined;
  /** What its blobs take in memory. */
  memoryBytes(): number;
  /** What guests of this storage, or of its forks, have learnt of the host. */
  sightings(): Sightings;
  /** Puts what the node wrote into `dir`, under its absolute path. False if it wrote nothing. */
  exportDisk(files: FileSystem, dir: string): boolean;
  /** Makes these paths on the host match the node's, deletions included. Returns what it left undone, for people. */
  writeThrough(writer: Writer, paths: string[]): string[];
  dispose(): void;
}

export function createStorage({ scratchDir, hiddenPaths, ...options }: StorageOptions): HostStorage {
  return assemble(new HostView({ ...options, hiddenPaths: [...hiddenPaths, scratchDir] }), new BlobStore(scratchDir));
}

// An image never changes, so all runs share one view.
const images = new ImageView();

function assemble(view: HostView, blobs: BlobStore): HostStorage {
  let following: WriteThrough | undefined;
  const viewOf = (path: string) => (path.startsWith('/') ? view : images);
  const storage: HostStorage = {
    inspect: (path) => viewOf(path).inspect(path),
    list: (path) => viewOf(path).list(path),
    statHost: (path) => viewOf(path).stat(path),
    openHost: (path) => viewOf(path).open(path),
    readHost: (path, offset, lengthBytes, sizeBytes) => viewOf(path).read(path, offset, lengthBytes, sizeBytes),
    exposeHost: (path) => viewOf(path).expose(path),
    createBlob(hostFile) {
      const entry = hostFile === undefined ? undefined : storage.inspect(hostFile);
      if (entry?.type !== 'file') return blobs.create();
      const { sizeBytes } = entry;
      if (sizeBytes > CHUNK_BYTES && !view.sights.get(hostFile!)?.bytes) {
        const copy = blobs.createFromFile(storage.exposeHost(hostFile!), sizeBytes);
        // An empty read, which throws if the file is no longer the one that guests saw.
        storage.readHost(hostFile!, 0, 0, sizeBytes);
        return copy;
      }
      const blob = blobs.create();
      blobs.write(blob, 0, storage.readHost(hostFile!, 0, sizeBytes, sizeBytes));
      return blob;
    },
    readBlob: (blob, offset, lengthBytes) => blobs.read(blob, offset, lengthBytes),
    writeBlob: (blob, offset, bytes) => blobs.write(blob, offset, bytes),
    resizeBlob: (blob, sizeBytes) => blobs.resize(blob, sizeBytes),
    deleteBlob: (blob) => blobs.delete(blob),
    exposeBlob: (blob, isShared) => blobs.expose(blob, isShared),
    blobAt: (hostPath) => blobs.blobAt(hostPath),
    memoryBytes: () => blobs.memoryBytes,
    fork(scratchDir, mapped) {
      view.hide(scratchDir);
      return assemble(view, blobs.fork(scratchDir, mapped));
    },
    sightings: () => sightingsOf(view),
    exportDisk: (files, dir) => exportDisk(storage, blobs, view, files, dir),
    writeThrough: (writer, paths) => (following ??= new WriteThrough(storage, blobs, view)).follow(writer, paths),
    dispose() {
      view.closeFiles();
      images.closeFiles();
      blobs.dispose();
    },
  };
  return storage;
}
