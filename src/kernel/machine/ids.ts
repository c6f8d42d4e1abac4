// Who a process is. Root's capabilities are Docker's usual ones, and a process has all of them or none.
import type { Owner } from '../../disk/storage.ts';
import type { User } from '../../spec/scenario.ts';
import { GUEST_GID, GUEST_UID } from './identity.ts';

export const ROOT_CAPABILITIES = 0xa80425fb;

/** Never changed in place, so that a fork can share them. */
export interface Ids {
  readonly real: Owner;
  readonly effective: Owner;
  readonly saved: Owner;
  readonly groups: number[];
  /** Whether it has its capabilities now, and whether it may take them up. */
  readonly isCapable: boolean;
  readonly mayBeCapable: boolean;
  /** It may still take them up once it is root no more. */
  readonly keepsCapabilities: boolean;
}

export function idsAfterExec(ids: Pick<Ids, 'real' | 'effective' | 'groups'>): Ids {
  const { real, effective } = ids;
  const mayBeCapable = real.uid === 0 || effective.uid === 0;
  return { ...ids, saved: effective, isCapable: effective.uid === 0, mayBeCapable, keepsCapabilities: false };
}

export function idsOf({ uid, gid, groups }: User = { uid: GUEST_UID, gid: GUEST_GID, groups: [GUEST_GID] }): Ids {
  return idsAfterExec({ real: { uid, gid }, effective: { uid, gid }, groups });
}

/** `kind` of the real, the effective and the saved one. */
export const threeOf = ({ real, effective, saved }: Ids, kind: keyof Owner) => [
  real[kind],
  effective[kind],
  saved[kind],
];

export function withThree(ids: Ids, kind: keyof Owner, three: number[]): Ids {
  const [real, effective, saved] = [ids.real, ids.effective, ids.saved].map((owner, at) => ({
    ...owner,
    [kind]: three[at]!,
  }));
  const changed = { ...ids, real: real!, effective: effective!, saved: saved! };
  if (kind === 'gid') return changed;
  const hasLeftRoot = threeOf(ids, kind).includes(0) && !three.includes(0);
  const mayBeCapable = ids.mayBeCapable && (!hasLeftRoot || ids.keepsCapabilities);
  const isSame = (ids.effective.uid === 0) === (effective!.uid === 0);
  return { ...changed, mayBeCapable, isCapable: mayBeCapable && (isSame ? ids.isCapable : effective!.uid === 0) };
}
