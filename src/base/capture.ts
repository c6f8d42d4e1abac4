/** Keeps a guest that never stops writing from filling the broker's memory. */
const CAPTURE_LIMIT_BYTES = 64 << 20;

export interface Capture {
  chunks: Uint8Array[];
  /** Counts what was dropped too. */
  sizeBytes: number;
}

export function createCapture(): Capture {
  return { chunks: [], sizeBytes: 0 };
}

export function isCutOff({ sizeBytes }: Capture): boolean {
  return sizeBytes > CAPTURE_LIMIT_BYTES;
}

export function capture(into: Capture, bytes: Uint8Array): void {
  into.sizeBytes += bytes.length;
  if (!isCutOff(into)) into.chunks.push(new Uint8Array(bytes));
}

export function capturedText({ chunks }: Capture): string {
  return Buffer.concat(chunks).toString();
}
