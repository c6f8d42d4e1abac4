// Small turns of phrase for messages.

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

const NAMES_SHOWN = 5;

/** A line that names what differs, or none. */
export function listed(what: string, names: string[]): string[] {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.length > 0 ? [`${what}: ${names.slice(0, NAMES_SHOWN).join(', ')}${more}`] : [];
}

/** Keeps both ends, since a value that grows differs from its neighbours at the end. */
export function abbreviate(text: string, mostCharacters = 100): string {
  if (text.length <= mostCharacters) return text;
  const head = Math.floor(mostCharacters / 3);
  return `${text.slice(0, head)}...${text.slice(head - mostCharacters)}`;
}

export const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

/** A title with lines under it, or nothing if there are no lines. */
export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...indented(lines)] : [];
}

export function shortList(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
}

export const withDashes = (camelCase: string) => camelCase.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
