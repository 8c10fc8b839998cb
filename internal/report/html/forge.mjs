// The views of a forge result: the input with each field's status, and the tampers that the verifier
// accepted.

import { cardFor, entry } from './card.mjs';
import { counted, el, grouped, inBatches } from './dom.mjs';
import { filterState, nothingMatches } from './filters.mjs';
import { Listing } from './listing.mjs';
import { matchingFiles } from './map.mjs';
import { siteById, statuses } from './model.mjs';
import { badge, command, heading, output, panel, pathLabel } from './parts.mjs';
import { at, link } from './route.mjs';

/** @typedef {import('./model.mjs').Finding} Finding */
/** @typedef {import('./model.mjs').Forge} Forge */

const previewLines = 60;
const forgeriesListed = 6;

/** @param {Forge} forge */
export function inputView({ forgeries }) {
  const files = matchingFiles();
  if (!files.length && filterState()) return nothingMatches();
  const texts = inBatches(el('div.stack'), files, ({ file, sites }) => {
    const listing = new Listing(file, sites, previewLines);
    const [{ note }, left] = [listing.body, listing.starts.length - 1 - listing.lines];
    return panel(link('a.path', { file: file.path }, pathLabel(file.path)), counted(sites.length, 'field'), note && el('p.note', note), listing.node,
      left > 0 && el('p.foot', link('a', { file: file.path }, counted(left, 'more line'))));
  }, { size: 5 });
  if (!forgeries.length) return texts;
  return el('div.columns', texts, panel('Accepted', link('a', { view: 'forgeries' }, `All ${grouped(forgeries.length)}`),
    forgeries.slice(0, forgeriesListed).map((finding) => el('div.finding', el('b', finding.classes.join(' + ')), editList(finding)))));
}

/** @param {Finding} finding */
function editList({ edits }) {
  return inBatches(el('div.edits'), edits, ({ place, what }) => {
    const site = siteById.get(place);
    return el('p', site ? link('a', at(site), el('code', place)) : el('code', place), ': ', what);
  }, { size: 6, asked: true });
}

/** @param {Finding} finding */
function findingPanel(finding) {
  const status = finding.kind === 'warning' ? 'unfired' : 'survived';
  return panel([badge(status, finding.kind), finding.classes.join(' + '), finding.resealed && el('span.tag', 'resealed')], el('code', finding.id),
    el('dl.facts',
      entry('Edits', editList(finding)),
      finding.why && entry('Why', finding.why),
      finding.output && entry('It printed', output(finding.output)),
      finding.path && entry('Saved as', command(finding.path)),
      finding.sources.length && entry('Known from', finding.sources.map((source) => el('p.aside', source)))));
}

/**
 * @param {string} title
 * @param {string} text
 * @param {Finding[]} findings
 */
export function findingsView(title, text, findings) {
  return el('div.stack', heading(title, text), findings.length ? inBatches(el('div.stack'), findings, findingPanel, { size: 20 }) : el('p.empty', 'There are none.'));
}

/**
 * @param {import('./model.mjs').Site} site
 * @param {Forge} forge
 */
export function fieldCard(site, { forgeries, crashes, warnings }) {
  const findings = [...forgeries, ...crashes, ...warnings].filter(({ edits }) => edits.some(({ place }) => place === site.id));
  return cardFor(site, statuses[site.status].means,
    site.note && el('p.advice', site.note),
    el('dl', entry('Field', el('code', site.text))),
    inBatches(el('dl'), findings, (finding) => entry(finding.kind, el('b', finding.classes.join(' + ')), editList(finding), finding.path && command(finding.path)), { size: 4, asked: true }));
}
