import type { EventSpec } from '../../spec/scenario.ts';
import { isOpening } from '../chaos-kinds.ts';
import { faultOf } from '../kinds/index.ts';
import type { Site } from './sites.ts';

/** Whether a fault of this kind could do anything at the site. */
export function suits(event: EventSpec, { filter }: Site): boolean {
  const { action } = event;
  const needs = Object.values(faultOf(action).chaos ?? {}).flatMap(({ needs = [] }) => needs);
  if (isOpening(event)) return false;
  return needs.length > 0 ? needs.includes(filter.call) : filter.call !== 'clock';
}
