// What the statuses and tags of this report mean, in text that needs no pointer to be seen.

import { el, set } from './dom.mjs';
import { allSites, statuses } from './model.mjs';
import { badge } from './parts.mjs';

export function legend() {
  const present = new Set(allSites.map((site) => site.status));
  /**
   * @param {HTMLElement} term
   * @param {string} meaning
   */
  const item = (term, meaning) => el('div', el('dt', term), el('dd', meaning));
  return set(el('dl.legend',
    Object.entries(statuses).map(([status, { means }]) => present.has(status) && item(badge(status), means)),
    allSites.some((site) => site.maskedBy) && item(el('span.tag', 'masked'), 'A later check refuses the same input'),
    allSites.some((site) => site.known) && item(el('span.tag', 'known'), 'The lock records this gap, so the gate allows it')),
  { 'aria-label': 'What the statuses mean' });
}
