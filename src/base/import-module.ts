/** Built as a file of its own, because `import()` does not work in a script that came from a code cache. */
export function importModule(url: string): Promise<unknown> {
  return import(url);
}
