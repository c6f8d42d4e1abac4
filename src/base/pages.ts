export const PAGE_BYTES = 4096;

export const pageOf = (offset: number): number => Math.floor(offset / PAGE_BYTES);

export const pagesIn = (sizeBytes: number): number => Math.ceil(sizeBytes / PAGE_BYTES);

export const roundUpToPage = (sizeBytes: number): number => pagesIn(sizeBytes) * PAGE_BYTES;
