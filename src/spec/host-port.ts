import { UsageError } from '../base/errors.ts';

export interface HostPort {
  /** A lower-case name or an address. */
  host: string;
  port: number;
}

export function parsePort(written: string): number {
  const port = /^\s*\d+\s*$/.test(written) ? Number(written) : 0;
  if (port < 1 || port > 65535) throw new UsageError(`"${written}" is not a port; ports go from 1 to 65535`);
  return port;
}

export function parseHostPort(written: string): HostPort {
  const [, host, port] = /^([\w.-]+|\[[\da-f:]+\]):(\d+)$/i.exec(written.trim()) ?? [];
  // URL gives addresses the one spelling that the network compares.
  if (!host || !port || !URL.canParse(`http://${host}`)) {
    throw new UsageError(`"${written}" is not a host and a port; write it like "localhost:6379"`);
  }
  return { host: new URL(`http://${host}`).hostname.replace(/[[\]]/g, ''), port: parsePort(port) };
}

export function formatHostPort({ host, port }: HostPort): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
