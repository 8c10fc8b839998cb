// The card that opens below a site, and stepping from one site to the next.

import { button, el, grouped, set } from './dom.mjs';
import { stops } from './filters.mjs';
import { page, siteById, siteNoun } from './model.mjs';
import { badge, tagsOf } from './parts.mjs';
import { address, at, go, link } from './route.mjs';

/**
 * Opens the next uncaught site, or the previous one. If only a file is open, it starts from that file's top.
 * @param {1 | -1} way
 */
export function step(way) {
  const sites = stops();
  const file = page.files.find(({ path }) => path === address().get('file'));
  const from = siteById.get(address().get(siteNoun) ?? '')?.order ?? (file?.sites[0].order ?? 0) - 0.5;
  const next = way > 0 ? sites.find((site) => site.order > from) ?? sites[0] : sites.findLast((site) => site.order < from) ?? sites.at(-1);
  if (next) go(at(next));
}

/**
 * @param {import('./model.mjs').Site} site
 * @param {string} title
 * @param {...(import('./dom.mjs').Child | import('./dom.mjs').Child[])} children
 */
export function cardFor(site, title, ...children) {
  const sites = stops();
  const place = sites.indexOf(site) + 1;
  const steps = el('span.steps', place > 0 && !page.invalid && el('span.aside', `${grouped(place)} of ${grouped(sites.length)}`),
    set(button('button.key', () => step(-1), '↑'), { 'aria-label': 'Previous', title: 'Previous (k)' }),
    set(button('button.key', () => step(1), '↓'), { 'aria-label': 'Next', title: 'Next (j)' }),
    set(link('a.key', { file: site.file.path }, '✕'), { 'aria-label': 'Close', title: 'Close (Esc)' }));
  const node = el(`section.card.${site.status}`, el('header', badge(site.status), el('h3', title), tagsOf(site), steps), ...children);
  return set(node, { 'aria-label': `${site.status}: ${title}` });
}

/**
 * @param {string} name
 * @param {...(import('./dom.mjs').Child | import('./dom.mjs').Child[])} children
 */
export const entry = (name, ...children) => el('div', el('dt', name), el('dd', ...children));
