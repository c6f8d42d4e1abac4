import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { nodeCrypto } from '../base/builtins.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import type { RunResult } from '../run/result.ts';
import type { Run } from '../run/run.ts';
import type { Extension, RunSetup, SampleLine } from '../run/setup.ts';
import { scenarioToValue } from '../scenario/keys/scenario.ts';
import type { Schedule } from '../spec/scenario.ts';
import { unfinishedBlock } from '../timeline/digest.ts';
import type { GuestNode } from '../world.ts';
import { Appender } from './appender.ts';
import { hashCommands, hashSecret, machineFingerprint, sightingsIn } from './fingerprint.ts';
import type { Manifest, ResultFile } from './format.ts';
import { FILES, FORMAT_VERSION } from './layout.ts';
import { projectRoot } from './project-root.ts';
import { TraceWriter } from './trace.ts';

const LOG_LIMIT_BYTES = 256 << 20;
const SAMPLES_LIMIT_BYTES = 64 << 20;

export function resultToFile(result: RunResult): ResultFile {
  return {
    verdict: result.verdict,
    reason: result.reason,
    digest: result.digest,
    faults_fired: result.faultsFired,
    seed: `${result.seed}`,
    virtual_time_ns: `${result.virtualTimeNs}`,
    end: result.end,
    signature: result.signature,
    details: result.details,
    evidence: result.evidence,
    operations: result.operations,
    tests: result.tests,
    sometimes: result.sometimes,
    open: result.open,
    firings: result.firings.map(({ id, atNs, healedNs, fired }) => ({
      id,
      at_ns: `${atNs}`,
      healed_ns: healedNs?.toString(),
      fired,
    })),
    exactly_replayable: result.exactlyReplayable,
    crossings: result.crossings,
    visited_bytes: result.visitedBytes,
    broker_peak_rss_bytes: process.resourceUsage().maxRSS * 1024,
  };
}

/** Fills a run folder. From its first moment the folder is either usable or says that it is incomplete. */
export class FolderWriter implements Extension {
  private run!: Run;
  private readonly manifest: Manifest;
  private readonly logs: Appender[];
  readonly trace: TraceWriter;
  private inputs: Appender | undefined;
  private samples: Appender | undefined;
  /** The nodes that wrote files. */
  readonly disks: string[] = [];

  constructor(
    readonly folder: string,
    schedule: Schedule,
    setup: RunSetup,
  ) {
    const { attached, terminal, environment, rootMap } = setup;
    const root = rootMap?.guest ?? projectRoot(schedule);
    const salt = schedule.inheritEnv ? nodeCrypto().randomBytes(16).toString('hex') : undefined;
    const variables = Object.entries(environment).map(
      ([name, value]) => [name, salt ? hashSecret(salt, value) : value] as const,
    );
    this.manifest = {
      format: FORMAT_VERSION,
      attached,
      terminal,
      descriptors: setup.descriptors,
      user_path: setup.userPath,
      root,
      root_from_folder: relative(folder, rootMap?.host ?? root),
      environment: Object.fromEntries(variables),
      environment_salt: salt,
      commands: hashCommands(schedule),
      origin: setup.origin,
      entries: {},
      absent: [],
      listings: {},
    };
    chmodSync(folder, 0o700);
    const reason = 'incomplete: the run did not finish';
    this.write(FILES.result, { verdict: 'inconclusive', reason, end: 'incomplete', seed: `${schedule.seed}` });
    this.writeSchedule(schedule);
    // A folder with a manifest is one that readers will open.
    this.write(FILES.manifest, this.manifest);
    mkdirSync(join(folder, FILES.logs), { recursive: true });
    this.logs = schedule.nodes.map(
      ({ name }) => new Appender(join(folder, FILES.logs, `${name}.log`), LOG_LIMIT_BYTES),
    );
    this.trace = new TraceWriter(join(folder, FILES.trace));
  }

  private write(name: string, value: unknown): void {
    const path = join(this.folder, name);
    try {
      writeFileSync(`${path}.new`, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
    } catch (error) {
      rmSync(`${path}.new`, { force: true });
      throw error;
    }
    renameSync(`${path}.new`, path);
  }

  writeSchedule(schedule: Schedule): void {
    this.write(FILES.schedule, scenarioToValue(schedule));
  }

  attach(run: Run): void {
    this.run = run;
    run.state.world.digest.traced = true;
  }

  output(node: GuestNode, _: number, bytes: Uint8Array): void {
    if (this.logs[node.index]!.append(bytes)) return;
    this.run.notice(`the log of ${node.spec.name} is cut off at its limit of ${LOG_LIMIT_BYTES >> 20} MiB`);
  }

  sampled(line: SampleLine): void {
    this.samples ??= new Appender(join(this.folder, FILES.samples), SAMPLES_LIMIT_BYTES);
    if (this.samples.append(Buffer.from(`${JSON.stringify(line)}\n`))) return;
    this.run.notice(`${FILES.samples} is cut off at its limit of ${SAMPLES_LIMIT_BYTES >> 20} MiB`);
  }

  recordInput({ atNs, input }: TimedInput): void {
    const bytes = 'bytes' in input ? Buffer.from(input.bytes).toString('base64') : undefined;
    this.inputs ??= new Appender(join(this.folder, FILES.inputs));
    this.inputs.append(Buffer.from(`${JSON.stringify({ at_ns: `${atNs}`, ...input, bytes })}\n`));
    this.inputs.flush();
  }

  breathe(): void {
    for (const log of this.logs) log.flush();
    for (const block of this.run.state.world.digest.finished.splice(0)) this.trace.add(block);
  }

  finish(result: RunResult): void {
    const { storage, state } = this.run;
    this.breathe();
    this.trace.add(unfinishedBlock(state.world.digest));
    for (const { spec, files } of state.world.nodes) {
      if (storage.exportDisk(files, join(this.folder, FILES.disks, spec.name))) this.disks.push(spec.name);
    }
    const { files, ...seen } = sightingsIn(this.run);
    this.write(FILES.manifest, { ...this.manifest, fingerprint: { ...machineFingerprint(), files }, ...seen });
    this.write(FILES.result, resultToFile(result));
  }

  dispose(): void {
    for (const file of [...this.logs, this.trace, this.inputs, this.samples]) file?.close();
  }
}
