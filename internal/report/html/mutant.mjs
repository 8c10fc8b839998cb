// A mutant's card: its diff, its verdict, and what to do about it.

import { cardFor, entry } from './card.mjs';
import { el, grouped, inBatches } from './dom.mjs';
import { allSites, bodyOf, page, placeOf, siteById, statuses, testsThatFired } from './model.mjs';
import { command, glyph, output } from './parts.mjs';
import { at, link } from './route.mjs';

/** @typedef {import('./model.mjs').Site} Site */

/** How many characters of a long line are shown on each side of an edit. */
const diffContext = 160;

/**
 * @param {Site} site
 * @param {string} replacement
 */
function diff(site, replacement) {
  const { text } = bodyOf(site.file);
  const [start, end] = [site.from && text.lastIndexOf('\n', site.from - 1) + 1, text.indexOf('\n', site.to)];
  let [before, after] = [text.slice(start, site.from), text.slice(site.to, end < 0 ? text.length : end)];
  if (before.length > diffContext) before = `…${before.slice(-diffContext)}`;
  if (after.length > diffContext) after = `${after.slice(0, diffContext)}…`;
  const indent = /^\s*/.exec(before)?.[0] ?? '';
  /**
   * @param {string} tag
   * @param {string} middle
   */
  const side = (tag, middle) => middle.split('\n').map((part, i, all) => el(`div.${tag}`,
    el('span.sign', tag === 'del' ? '−' : '+'),
    el('code', i === 0 && before.slice(indent.length), part && el(tag, i > 0 && part.startsWith(indent) ? part.slice(indent.length) : part), i === all.length - 1 && after)));
  return el('div.diff', side('del', text.slice(site.from, site.to)), side('ins', replacement));
}

/**
 * @param {string} name
 * @param {import('./model.mjs').Witness} witness
 */
function witnessEntry(name, witness) {
  const where = [witness.kind, witness.suite !== witness.detector && witness.suite, `detector: ${witness.detector}`].filter(Boolean).join(' · ');
  return entry(name, el('div', witness.test && el('code', witness.test), ' ', el('span.aside', where)), witness.output && output(witness.output));
}

/** @param {Site} site */
const siteLink = (site) => link('a.ref', at(site), glyph(site.status), el('span', placeOf(site)), el('code', site.text));

/** @param {Site[]} sites */
const siteLinks = (sites) => inBatches(el('div'), sites, siteLink, { size: 5, asked: true });

/** @param {Site} site */
export function mutantCard(site) {
  const detail = bodyOf(site.file).details[site.index];
  const { maskedBy, firedByCount = 0 } = detail;
  const firedBy = testsThatFired(site);
  const mask = maskedBy && siteById.get(maskedBy.id);
  const masked = allSites.filter((other) => other.maskedBy === site.id && other !== site);
  const sameCheck = site.file.sites.filter((other) => other !== site && (other.follows ?? other.id) === (site.follows ?? site.id));
  const overlapping = site.file.sites.filter((other) => other !== site && !sameCheck.includes(other) &&
    (other.from === site.from || (other.from < site.to && site.from < other.to)));
  const help = page.sweep?.operators[`${detail.language} ${site.operator}`];
  return cardFor(site, detail.title ?? statuses[site.status].means,
    diff(site, detail.replacement),
    detail.advice && el('div.advice', detail.advice.split('\n').map((line) => el('p', line))),
    el('dl',
      detail.title && entry(site.status, statuses[site.status].means),
      site.invariant && entry('Invariant', link('a', { view: 'invariants' }, site.invariant)),
      maskedBy && entry('Masked by', mask ? siteLink(mask) : `${maskedBy.file}:${maskedBy.line}, which is not in this result`),
      firedBy.length && entry('Fired by', inBatches(el('span.names'), firedBy, (name) => el('code', name), { size: 5, later: Infinity, asked: true }),
        firedByCount > firedBy.length && el('p.aside', `The result names only the first ${grouped(firedBy.length)} of the ${grouped(firedByCount)}.`)),
      detail.witness && witnessEntry('Witness', detail.witness),
      detail.lost && witnessEntry('Was caught by', detail.lost),
      masked.length && entry('Masks', siteLinks(masked)),
      sameCheck.length && entry('Same check', siteLinks(sameCheck)),
      overlapping.length && entry('Also here', siteLinks(overlapping)),
      entry('Operator', help ? el('details', el('summary', el('code', site.operator)), el('p', help)) : el('code', site.operator)),
      entry('Run it alone', command(detail.show))));
}
