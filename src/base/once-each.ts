/** Guests choose much of what notices say, such as the addresses that they cannot reach. */
const MOST_NOTICES = 200;

export function onceEach(notice: (text: string) => void): (text: string) => void {
  const told = new Set<string>();
  return (text) => {
    if (told.has(text) || told.size > MOST_NOTICES) return;
    told.add(text);
    notice(told.size > MOST_NOTICES ? `that makes ${MOST_NOTICES} notices, so any more are left out` : text);
  };
}
