import type { Entry } from '../story.ts';

const LONGEST_TEXT = 2000;

/** The latest entries of one kind. */
export interface Excerpt {
  entries: Entry[];
  lacksStart: boolean;
}

export function clip(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}
