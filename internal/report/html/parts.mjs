// Small elements that several views share.

import { button, el, fill, grouped, inBatches, set } from './dom.mjs';
import { isGap, placeOf, siteById, statuses } from './model.mjs';
import { at, link } from './route.mjs';

/** @typedef {import('./dom.mjs').Child} Child */
/** @typedef {import('./model.mjs').Site} Site */

/**
 * Each status has its own symbol, so that a reader need not tell colours apart.
 * @param {string} status
 */
export const glyph = (status) => set(el(`span.mark.${status}`), { 'aria-hidden': 'true' });

/**
 * @param {string} status
 * @param {string} [label]
 */
export const badge = (status, label = status) => el(`span.badge.${status}`, glyph(status), label);

/**
 * The Tab key skips marks, since there may be thousands. The arrow keys reach them.
 * @param {Site} site
 */
export function mark(site) {
  const label = `${site.status}${site.known ? ', known' : ''}: ${placeOf(site)}  ${site.text}`;
  return set(link(`a.mark.${site.status}${site.known ? '.known' : ''}`, at(site)), { title: label, 'aria-label': label, tabindex: '-1' });
}

/** @param {Site} site */
export const tagsOf = (site) => [
  site.lost && el('span.tag.bad', 'lost by this change'),
  site.invariant && el('span.tag', 'invariant'),
  site.risk && isGap(site) && el('span.tag', `risk ${site.risk}`),
  site.known && el('span.tag', 'known to the lock'),
  site.maskedBy && el('span.tag', 'masked'),
];

/** @param {Site} site */
export function siteRow(site) {
  return link('a.row', at(site), badge(site.status),
    el('span.what', el('code', site.text), el('span.where', el('span', placeOf(site)), site.function && el('span', site.function), tagsOf(site))),
    el('span.aside', site.operator));
}

/** @param {string[]} ids */
export const siteRows = (ids) => inBatches(el('div.rows'), ids.flatMap((id) => siteById.get(id) ?? []), siteRow, { size: 10, asked: true });

/** @param {string} path */
export function pathLabel(path) {
  const cut = path.lastIndexOf('/') + 1;
  return [el('span.dir', path.slice(0, cut)), path.slice(cut)];
}

/**
 * @param {Child | Child[]} title
 * @param {Child | Child[]} aside
 * @param {...(Child | Child[])} children
 */
export const panel = (title, aside, ...children) => el('section.panel', el('header', el('h2', title), el('span.aside', aside)), ...children);

/**
 * @param {string} title
 * @param {string} text
 */
export const heading = (title, text) => el('header.heading', el('h1', title), el('p', text));

/**
 * @param {string[]} columns A name that starts with > is set to the right.
 * @param {Child[][]} rows
 */
export function table(columns, rows) {
  const side = (/** @type {number} */ i) => (columns[i].startsWith('>') ? '.right' : '');
  return el('div.scroll', el('table',
    el('thead', el('tr', columns.map((name, i) => el(`th${side(i)}`, name.replace('>', ''))))),
    el('tbody', rows.map((row) => el('tr', row.map((cell, i) => el(`td${side(i)}`, cell)))))));
}

/** @param {string} text */
export const output = (text) => set(el('pre.output', text.trimEnd()), { tabindex: '0' });

/** @param {string} text */
export function command(text) {
  const code = el('code', text);
  const copy = button('button.plain', () => {
    // Select the text too, in case the clipboard is unavailable.
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(text).then(() => fill(copy, 'Copied'), () => {});
  }, 'Copy');
  return el('span.command', code, copy);
}

/** @param {import('./model.mjs').Score} score */
export const fractionOf = (score) => `${grouped(score.caught)}/${grouped(score.scored)}`;

/**
 * Draws the shares of the statuses that count, the good ones first.
 * @param {Map<string, number>} counts
 */
export function shares(counts) {
  const order = ['for', 'against'].flatMap((side) => Object.keys(statuses).filter((status) => statuses[status].side === side && counts.get(status)));
  return set(el('span.shares', order.map((status) => {
    const part = set(el(`span.${status}`), { title: `${counts.get(status)} ${status}` });
    part.style.flexGrow = String(counts.get(status));
    return part;
  })), { 'aria-hidden': 'true' });
}
