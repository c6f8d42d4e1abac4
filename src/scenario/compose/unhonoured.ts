// Names what a service asks for and does not get. A key that Compose adds later is named too.
import type { Project, Service } from './project.ts';

const HONOURED =
  `image build entrypoint command environment working_dir user container_name links networks scale volumes secrets configs
  ports expose restart stop_signal stop_grace_period healthcheck depends_on hostname deploy env_file profiles`.split(
    /\s+/,
  );
/** Nothing that a guest could tell. */
const HARMLESS = 'labels label_file annotations logging attach develop pull_policy stdin_open init'.split(' ');
const HONOURED_IN_DEPLOY = ['replicas', 'restart_policy', 'labels', 'mode'];

const isEmpty = (value: unknown) => !value || (typeof value === 'object' && Object.keys(value).length === 0);
const keysIn = (value?: object | null) =>
  Object.entries(value ?? {}).flatMap(([key, item]) => (isEmpty(item) || key.startsWith('x-') ? [] : key));

export function unhonouredIn(name: string, service: Service, { services }: Project, isImage: boolean): string[] {
  const { deploy, restart = '', hostname = name, volumes = [], networks = {}, user, healthcheck, entrypoint } = service;
  const reaches = (other: Service) => Object.keys(other.networks ?? {}).some((network) => network in networks);
  const cases: [isSo: unknown, words: string][] = [
    [/:\d/.test(restart), "restart's limit"],
    [keysIn(deploy?.restart_policy).some((key) => !['condition', 'delay'].includes(key)), "restart_policy's limit"],
    [hostname !== name, 'hostname (it is only an alias)'],
    [user && !isImage, 'user'],
    [
      isImage && (healthcheck?.disable ?? healthcheck?.test?.[0] === 'NONE'),
      "healthcheck.disable (the image's own check stays)",
    ],
    [isImage && entrypoint?.length === 0, "an empty entrypoint (the image's own stays)"],
    [service.networks && !Object.values(services).every(reaches), 'networks (all nodes reach each other)'],
    [
      Object.values(networks).some((network) => keysIn(network).some((key) => key !== 'aliases')),
      "networks' addresses",
    ],
    [volumes.some(({ read_only }) => read_only), "volumes' read_only (writes succeed, and never reach your files)"],
    [
      volumes.some(({ type, source }) => !['bind', 'volume'].includes(type) || source?.endsWith('.sock')),
      'volumes of sockets, images or tmpfs (each is a plain folder)',
    ],
  ];
  return [
    ...keysIn(service).filter((key) => !HONOURED.includes(key) && !HARMLESS.includes(key)),
    ...keysIn(deploy).flatMap((key) => (HONOURED_IN_DEPLOY.includes(key) ? [] : `deploy.${key}`)),
    ...cases.flatMap(([isSo, words]) => (isSo ? words : [])),
  ];
}
