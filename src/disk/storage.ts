// What the disk model asks of the host. Paths are guest paths, one character for each byte, with no symlink in them.

export interface Owner {
  uid: number;
  gid: number;
}

/** Only an image's files have owners. */
type Marks = { modifiedNs?: bigint; owner?: Owner };
export type HostFile = Marks & { type: 'file'; mode: number; sizeBytes: number };
export type HostEntry =
  HostFile | (Marks & ({ type: 'directory'; mode: number } | { type: 'symlink'; target: string }));

/** An image's paths start with this and its digest, where the host's start with a slash. */
export const IMAGE_PREFIX = 'image:';

/** Names a run of bytes that is kept outside the world. */
export type BlobId = number;

/** Bytes that a read returns are valid only until the next call. */
export interface Storage {
  /** The host's FIFOs, sockets and devices do not exist for guests. */
  inspect(path: string): HostEntry | undefined;
  list(path: string): readonly string[];
  /** For a guest that is shown the entry's date and size. A file that nobody has opened yet may have changed. */
  statHost(path: string): HostEntry | undefined;
  /** Settles which version of a file guests read. Undefined if the user may not read it. */
  openHost(path: string): HostFile | undefined;
  /** `sizeBytes` is that of the version which the caller has. */
  readHost(path: string, offset: number, lengthBytes: number, sizeBytes: number): Uint8Array;
  /** Where the file really is, for the shim to map. */
  exposeHost(path: string): string;

  /** An empty blob, or a copy of a host file. */
  createBlob(hostFile?: string): BlobId;
  /** The range must lie within the blob. */
  readBlob(blob: BlobId, offset: number, lengthBytes: number): Uint8Array;
  writeBlob(blob: BlobId, offset: number, bytes: Uint8Array): void;
  resizeBlob(blob: BlobId, sizeBytes: number): void;
  deleteBlob(blob: BlobId): void;
  /** Moves the blob into a real file for good, so that mappings of it see every later change. */
  exposeBlob(blob: BlobId, isShared: boolean): string;
}

/** The most that one read of a storage should ask for. */
export const CHUNK_BYTES = 1 << 20;
