// A scenario as its file has it. `compose`, `stand_ins` and `image` are turned into plain keys in this form.
import type { Field } from '../../spec/field.ts';
import type { Mount, User } from '../../spec/scenario.ts';

export interface WrittenNode {
  node_id?: number;
  name?: string;
  program?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  workload?: boolean;
  start_after?: string[];
  restart?: string;
  restart_always?: boolean;
  job?: boolean;
  ready?: { command: string[]; every: string };
  stop_signal?: string;
  stop_grace?: string;
  image?: string | { source: string; digest?: string };
  user?: string;
  ids?: User;
  mounts?: Mount[];
  forwards?: Record<string, string>;
  stand_in?: boolean;
}

export interface WrittenScenario {
  name: string;
  compose?: string | string[];
  stand_ins?: Record<string, string>;
  nodes?: WrittenNode[];
  hosts?: Record<string, unknown>;
  remarks?: string[];
}

export interface LoadOptions {
  /** For a scenario that is only looked at: a missing image is a remark. */
  mayLackImages?: boolean;
}

export type Expansion = (file: Field<WrittenScenario>, baseDir: string, options: LoadOptions) => WrittenScenario;

export const nameOf = ({ name, node_id }: WrittenNode, index: number) => name?.trim() ?? `node${node_id ?? index}`;

export function withRemarks(scenario: WrittenScenario, remarks: string[]): WrittenScenario {
  return remarks.length > 0
    ? { ...scenario, remarks: [...new Set([...(scenario.remarks ?? []), ...remarks])] }
    : scenario;
}
