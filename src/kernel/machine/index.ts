import type { Handlers } from '../call.ts';
import { credentialCalls } from './credentials.ts';
import { limitCalls } from './limits.ts';
import { prctl } from './prctl.ts';
import { schedulingCalls } from './scheduling.ts';
import { usageCalls } from './usage.ts';

export const machineCalls: Handlers = { ...credentialCalls, ...limitCalls, ...schedulingCalls, ...usageCalls, prctl };
