// Navigation. The page keeps all its state in the URL's fragment, such as
// #mutant=ID&status=survived,unfired&q=text.

import { el, set } from './dom.mjs';
import { siteNoun } from './model.mjs';

export const filterKeys = ['status', 'family', 'kind', 'q'];

export const address = () => new URLSearchParams(location.hash.slice(1));

/** @param {URLSearchParams} parts */
const hashOf = (parts) => `#${parts.toString().replace(/%2F|%2C/g, decodeURIComponent)}`;

/**
 * Returns the address of another place, under the same filters unless it names its own.
 * @param {Record<string, string>} place
 */
export function hrefOf(place) {
  const parts = Object.entries({ ...place, ...Object.fromEntries([...address()].filter(([key]) => filterKeys.includes(key) && !(key in place))) });
  return hashOf(new URLSearchParams(parts.filter(([, value]) => value)));
}

/**
 * Every link is made here, so none can leave the page.
 * @param {string} name
 * @param {Record<string, string>} place
 * @param {...(import('./dom.mjs').Child | import('./dom.mjs').Child[])} children
 */
export const link = (name, place, ...children) => set(el(name, ...children), { href: hrefOf(place) });

/** @param {import('./model.mjs').Site} site */
export const at = (site) => ({ [siteNoun]: site.id });

/**
 * Goes to a place, and draws it synchronously, so that the next key press acts on the new view.
 * @param {Record<string, string>} place
 */
export const go = (place) => visit(hrefOf(place));

/** @param {string} hash */
function visit(hash) {
  if (hash !== (location.hash || '#')) history.pushState(null, '', hash);
  dispatchEvent(new Event('hashchange'));
}

/** Follows links in the browser's place. It would scroll to the top for "#", before the page could note where the reader was. */
export function followLinks() {
  addEventListener('click', (event) => {
    const hash = event.target instanceof Element && event.target.closest('a')?.getAttribute('href');
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    visit(hash);
  });
}

/**
 * Changes filters without adding an entry to the browser's history.
 * @param {Record<string, string>} changes
 */
export function refine(changes) {
  history.replaceState(history.state, '', hrefOf({ ...Object.fromEntries(address()), ...changes }));
  dispatchEvent(new Event('hashchange'));
}
