import { readFileSync, statSync } from 'node:fs';
import { nodeCrypto } from '../base/builtins.ts';
import type { StoredRun } from '../folder/stored.ts';
import { formatStartTime } from '../spec/start-time.ts';
import { DAY, later, MILLISECOND } from '../timeline/time.ts';

const LARGEST_CERTIFICATE_BYTES = 1 << 16;

function validFromNs(path: string): bigint {
  try {
    if (statSync(path).size > LARGEST_CERTIFICATE_BYTES) return 0n;
    return BigInt(Date.parse(new (nodeCrypto().X509Certificate)(readFileSync(path)).validFrom)) * MILLISECOND;
  } catch {
    // Most files are no certificate.
    return 0n;
  }
}

/** A certificate that was made after the recorded run would be "not yet valid" in it, so the date moves on by whole days. */
export function withValidCertificates(stored: StoredRun): StoredRun {
  const { schedule, edited } = stored;
  const earlyNs = edited.map(validFromNs).reduce(later, 0n) - schedule.startTimeNs;
  if (earlyNs <= 0n) return stored;
  const startTimeNs = schedule.startTimeNs + ((earlyNs + DAY - 1n) / DAY) * DAY;
  const change = `a certificate is newer than the recorded run, which now starts at ${formatStartTime(startTimeNs)}`;
  stored.setup.notice(change);
  return { ...stored, schedule: { ...schedule, startTimeNs }, changes: [...stored.changes, change] };
}
