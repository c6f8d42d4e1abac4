/** The latest of many fixed-size records, in one buffer, so that keeping them makes no garbage. */
export class Ring {
  readonly bytes: Buffer;
  readonly view: DataView;
  /** How many records were ever added. */
  count = 0;

  constructor(
    private readonly recordBytes: number,
    private readonly capacity: number,
  ) {
    this.bytes = Buffer.alloc(recordBytes * capacity);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
  }

  /** The offset at which to write the next record. */
  add(): number {
    return (this.count++ % this.capacity) * this.recordBytes;
  }

  oldestFirst(): Buffer {
    const next = (this.count % this.capacity) * this.recordBytes;
    const newer = this.bytes.subarray(0, next);
    return this.count < this.capacity ? newer : Buffer.concat([this.bytes.subarray(next), newer]);
  }
}

export function decodeAll<Item>(bytes: Buffer, recordBytes: number, decode: (record: Buffer) => Item): Item[] {
  return Array.from({ length: Math.floor(bytes.length / recordBytes) }, (_, index) =>
    decode(bytes.subarray(index * recordBytes, (index + 1) * recordBytes)),
  );
}
