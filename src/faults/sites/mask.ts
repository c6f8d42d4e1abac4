// Takes out of a text what varies from one time to the next, such as numbers, ids and random names.

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;
/** Capitals, or words in camel case. Random letters seldom are. */
const WORDS = /^([A-Z]+|[a-z]*([A-Z][a-z]{2,}|By|Id|Of|On|To|In|At)*[A-Z]{0,3})$/;
const API_VERSION = /^v\d$/;

function maskToken(token: string): string {
  if (API_VERSION.test(token)) return token;
  const [, letters = '', digits] = /^([a-z]+)(\d*)$/i.exec(token) ?? [];
  const mayBeHex = /^[a-f]+$/i.test(letters) && token.length >= (digits ? 4 : 8);
  if (letters === '' || mayBeHex || !WORDS.test(letters)) return '#';
  return digits ? `${letters}#` : letters;
}

export function mask(text: string): string {
  return text
    .replace(UUID, '#')
    .replace(/[a-z\d]+/gi, maskToken)
    .replace(/#([-_.:+]*#)+/g, '#');
}

/** A pattern is a shape, or the start of one and a `*`. */
export function fitsShape(pattern: string, shape: string | undefined): boolean {
  return pattern === shape || (pattern.endsWith('*') && shape?.startsWith(pattern.slice(0, -1)) === true);
}

/** More different parts than this at one place are data that the mask has missed. */
const CROWD = { first: 48, later: 16 };

/** Gives each shape a pattern, so that there are few patterns however many shapes there are. */
export function generalise(shapes: string[], start = '', patterns = new Map<string, string>()): Map<string, string> {
  const byNextPart = new Map<string, string[]>();
  for (const shape of shapes) {
    const longer = start + /^[ /:]*[^ /:]*[ /:]?/.exec(shape.slice(start.length))![0];
    if (byNextPart.has(longer)) byNextPart.get(longer)!.push(shape);
    else byNextPart.set(longer, [shape]);
  }
  const isCrowded = byNextPart.size > CROWD[start === '' ? 'first' : 'later'];
  for (const [longer, group] of byNextPart) {
    if (!isCrowded && group.length > 1) generalise(group, longer, patterns);
    else for (const shape of group) patterns.set(shape, isCrowded ? `${start}*` : shape);
  }
  return patterns;
}
