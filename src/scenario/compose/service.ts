// One Compose service as a node.
import { resolve } from 'node:path';
import { defined, ifDefined } from '../../base/defined.ts';
import { UsageError } from '../../base/errors.ts';
import type { Mount } from '../../spec/scenario.ts';
import { goDurationNs, readinessFor } from '../expand/health.ts';
import { withConfig } from '../expand/images.ts';
import type { WrittenNode } from '../expand/written.ts';
import { readNodeBuild } from './dockerfile.ts';
import type { Project, Service, Volume } from './project.ts';

const RESTART_DELAY = '1s';

export const replicasOf = (name: string, { scale, deploy }: Service): string[] => {
  const count = scale ?? deploy?.replicas ?? 1;
  return count === 1 ? [name] : Array.from({ length: count }, (_, at) => `${name}-${at + 1}`);
};

/** A volume that only one node has stays on its disk, where a power cut reaches it. */
function mountFor({ type, source, target, read_only }: Volume, { services }: Project): Mount {
  const users = Object.entries(services).flatMap(([name, service]) =>
    service.volumes?.some((other) => other.source === source) ? replicasOf(name, service) : [],
  );
  const isWritten =
    !read_only ||
    Object.values(services).some(({ volumes }) =>
      volumes?.some((other) => other.source === source && !other.read_only),
    );
  return defined({
    at: target,
    from: type === 'bind' ? source : undefined,
    shared: users.length > 1 && isWritten ? source : undefined,
  });
}

function filesFor(service: Service, project: Project, kind: 'secrets' | 'configs'): Mount[] {
  return (service[kind] ?? []).map(({ source, target = source }) => {
    const { file, environment = '', content = process.env[environment] } = project[kind]?.[source] ?? {};
    if (file === undefined && content === undefined) {
      throw new UsageError(`${kind}: "${source}" has no file, content or variable here; give it one`);
    }
    return {
      at: resolve(kind === 'secrets' ? '/run/secrets' : '/', target),
      ...(file ? { from: file } : { text: content }),
    };
  });
}

function restartOf({ restart = 'no', deploy }: Service): WrittenNode {
  const policy = ifDefined(deploy?.restart_policy, ({ condition = 'any' }) => condition) ?? restart;
  if (policy === 'no' || policy === 'none') return {};
  const delay = ifDefined(deploy?.restart_policy?.delay, (text) => `${goDurationNs(text)}ns`) ?? RESTART_DELAY;
  return { restart: delay, restart_always: policy.startsWith('on-failure') ? undefined : true };
}

function waitsOf({ depends_on = {} }: Service, { services }: Project): string[] {
  return Object.entries(depends_on).flatMap(([name, { condition }]) =>
    (services[name] ? replicasOf(name, services[name]) : []).map((node) =>
      condition === 'service_started' ? `${node}:started` : node,
    ),
  );
}

function readinessOf({ healthcheck }: Service): WrittenNode['ready'] {
  const { test, interval, start_period, start_interval } = healthcheck ?? {};
  const [Interval, StartPeriod, StartInterval] = [interval, start_period, start_interval].map(goDurationNs);
  return readinessFor({ Test: test, Interval, StartPeriod, StartInterval });
}

/** `own` is what the scenario says of a node of that name. With an image or a program, it replaces the service's. */
export function nodeFor(
  name: string,
  project: Project,
  own: WrittenNode = {},
): { node: WrittenNode; isCheckout: boolean } {
  const service = project.services[name]!;
  const { entrypoint: [program, ...first] = [], command, build, image = `${project.name}-${name}` } = service;
  const isJob = Object.values(project.services).some(
    ({ depends_on }) => depends_on?.[name]?.condition === 'service_completed_successfully',
  );
  const mounts = [
    ...(service.volumes ?? []).map((volume) => mountFor(volume, project)),
    ...filesFor(service, project, 'secrets'),
    ...filesFor(service, project, 'configs'),
  ];
  const settings: WrittenNode = defined({
    ...restartOf(service),
    env: Object.fromEntries(
      Object.entries(service.environment ?? {}).filter((pair): pair is [string, string] => pair[1] !== null),
    ),
    start_after: waitsOf(service, project),
    job: isJob || undefined,
    ready: readinessOf(service),
    stop_signal: service.stop_signal,
    stop_grace: ifDefined(service.stop_grace_period, (text) => `${goDurationNs(text) || 1}ns`),
    mounts: mounts.length > 0 ? mounts : undefined,
  });
  if (own.program && !own.image) return { node: settings, isCheckout: false };
  const node = {
    ...settings,
    ...defined({ program, args: program ? [...first, ...(command ?? [])] : command, cwd: service.working_dir }),
  };
  const checkout = build && !own.image ? readNodeBuild(build) : undefined;
  if (!checkout) return { node: defined({ ...node, image, user: service.user }), isCheckout: false };
  const config = {
    ...checkout.config,
    ...(service.entrypoint && { Entrypoint: [] }),
    ...(service.healthcheck?.disable && { Healthcheck: null }),
  };
  return { node: { ...withConfig(node, config), mounts: [...checkout.mounts, ...mounts] }, isCheckout: true };
}
