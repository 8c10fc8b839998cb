// Where the reader was at each entry of the browser's history, for Back and Forward. The browser cannot restore
// that itself, since it would scroll before the page has drawn the view.

/** @type {Map<string, {top: number, focus: Element | null}>} */
const positions = new Map();
let currentEntry = '';

export function keepTrail() {
  history.scrollRestoration = 'manual';
  // The entry itself outlives a reload.
  addEventListener('scrollend', () => history.state?.entry === currentEntry && history.replaceState({ entry: currentEntry, top: scrollY }, ''));
}

/**
 * Notes where the reader is, before a view is drawn. If they have come back to an entry, it returns where they were.
 * @returns {{top: number, focus?: Element | null} | undefined}
 */
export function arrive() {
  const left = currentEntry;
  positions.set(left, { top: scrollY, focus: document.activeElement });
  if (!history.state?.entry) history.replaceState({ entry: Math.random().toString(36) }, '');
  const { entry, top } = history.state;
  currentEntry = entry;
  return entry === left ? undefined : positions.get(entry) ?? (top === undefined ? undefined : { top });
}
