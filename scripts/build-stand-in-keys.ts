// Every build must make the same keys, since their bytes enter digests.
import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import forge from 'node-forge';
import { certificateFor } from '../src/guest/certificate.ts';
import { STAND_IN_KEYS_PATH, type StandInKeys } from '../src/wire/stand-in.ts';

function keyNamed(name: string): string {
  let draws = 0;
  const getBytesSync = (outputLength: number) =>
    createHash('shake256', { outputLength }).update(`${name} ${draws++}`).digest('binary');
  return forge.pki.privateKeyToPem(forge.pki.rsa.generateKeyPair({ bits: 2048, prng: { getBytesSync } }).privateKey);
}

export function buildStandInKeys(): void {
  const path = `dist/${basename(STAND_IN_KEYS_PATH)}`;
  if (existsSync(path)) return;
  const authorityKey = keyNamed('authority');
  const keys: StandInKeys = {
    authority: certificateFor(authorityKey, authorityKey),
    authorityKey,
    serverKey: keyNamed('server'),
  };
  writeFileSync(path, JSON.stringify(keys));
}
