import type { Entry } from '../story.ts';

const LONGEST_TEXT = 2000;

/** The latest entries of one kind. */
export interface Excerpt {
  entries: Entry[];
  lacksStart: boolean;
}

const CONTROL_PICTURES = 0x2400;

/** Shows each control character but the tab as its symbol. */
export function visible(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, (control) =>
    control < ' ' ? String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)) : '\uFFFD',
  );
}

export function clip(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}
