import { availableParallelism } from 'node:os';

/** Like `Promise.all` over a map, with at most `jobs` at work. */
export async function mapParallel<Item, Mapped>(
  items: readonly Item[],
  work: (item: Item) => Promise<Mapped>,
  jobs = availableParallelism(),
): Promise<Mapped[]> {
  const results: Mapped[] = [];
  const pending = items.entries();
  const worker = async () => {
    for (const [index, item] of pending) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: jobs }, worker));
  return results;
}
