import { PAGE_BYTES } from '../../wire/layout.ts';

export const [PROT_READ, PROT_WRITE, PROT_EXEC] = [1, 2, 4];
export const [MAP_SHARED, MAP_PRIVATE, MAP_ANONYMOUS, MAP_NORESERVE] = [1, 2, 0x20, 0x4000];

export function roundUpToPage(bytes: number): number {
  return Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES;
}
