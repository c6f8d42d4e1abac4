// Entries for a scenario's `nodes`. `more` has any other keys, such as `workload`.

export function commandNode(name: string, [program, ...args]: string[], more: object = {}): object {
  return { name, program, args, ...more };
}

export function shellNode(name: string, script: string, more: object = {}): object {
  return commandNode(name, ['sh', '-c', script], more);
}
