// The filter bar, and which sites pass its filters.

import { button, counted, el, fill, grouped, set } from './dom.mjs';
import { allSites, familyOf, isGap, kindOf, page, placeOf, siteNoun, statuses, tally, testsThatFired } from './model.mjs';
import { glyph } from './parts.mjs';
import { address, at, filterKeys, go, refine } from './route.mjs';

/** @typedef {import('./model.mjs').Site} Site */

/** @param {string} key */
const chosen = (key) => address().get(key)?.split(',').filter(Boolean) ?? [];

/** Returns the filters' values as one string, which is empty if nothing is filtered. */
export const filterState = () => (filterKeys.some((key) => address().get(key)) ? JSON.stringify(filterKeys.map((key) => address().get(key))) : '');

/** @param {Site} site */
function wordsOf(site) {
  const flags = [site.known && 'known', site.lost && 'lost', site.maskedBy && 'masked'];
  const words = [site.id, placeOf(site), site.status, site.text, site.operator, site.function, site.invariant, site.witness, site.note, ...testsThatFired(site), ...flags];
  return words.filter(Boolean).join('\n').toLowerCase();
}

/**
 * The filters that have chips, each with a site's value for it.
 * @type {Record<string, (site: Site) => string>}
 */
const facets = { status: (site) => site.status, family: (site) => familyOf(site), kind: (site) => kindOf(site) };

/**
 * Returns the sites that pass the search, and the filters of those chips.
 * @param {string[]} keys
 */
function passing(keys) {
  const terms = address().get('q')?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const active = keys.map((key) => ({ of: facets[key], values: chosen(key) })).filter(({ values }) => values.length);
  return allSites.filter((site) =>
    active.every(({ of, values }) => values.includes(of(site))) && terms.every((term) => (site.words ??= wordsOf(site)).includes(term)));
}

/** @type {{state?: string, sites: Set<Site>}} */
let lastMatch = { sites: new Set() };

/** Returns the sites that pass the filters, worst file first. */
export function matching() {
  if (lastMatch.state !== filterState()) lastMatch = { state: filterState(), sites: new Set(passing(Object.keys(facets))) };
  return lastMatch.sites;
}

/** Returns the sites through which j and k step: those that need work, unless the filters ask for others. */
export function stops() {
  const sites = [...matching()];
  if (chosen('status').length) return sites;
  const gaps = sites.filter(isGap);
  return [gaps.filter((site) => !site.known), gaps].find((some) => some.length) ?? sites;
}

export const clearFilters = () => refine(Object.fromEntries(filterKeys.map((key) => [key, ''])));

export const nothingMatches = () => el('p.empty', `No ${siteNoun} matches these filters. `, button('button.plain', clearFilters, 'Clear them'));

/**
 * Makes a chip for each value of a filter. A chip counts the sites that have its value and pass the other filters.
 * @param {string} key
 * @param {string} label
 * @param {string[]} values
 */
function chipGroup(key, label, values) {
  const chips = values.map((value) => {
    const toggle = () => refine({ [key]: (chosen(key).includes(value) ? chosen(key).filter((other) => other !== value) : [...chosen(key), value]).join(',') });
    const count = el('span.count');
    // Show no counts for an invalid run: a reader could work out a score from them.
    const node = button('button.chip', toggle, key === 'status' && glyph(value), value, !page.invalid && count);
    return { value, count, node: set(node, { [`data-${key}`]: value }) };
  });
  const update = () => {
    const counts = tally(passing(Object.keys(facets).filter((other) => other !== key)), facets[key]);
    for (const { value, count, node } of chips) {
      fill(count, grouped(counts.get(value) ?? 0));
      set(node, { 'aria-pressed': String(chosen(key).includes(value)) }).classList.toggle('none', !counts.has(value));
    }
  };
  const node = el('div.chips', key !== 'status' && el('span.aside', label), chips.map((chip) => chip.node));
  return { node: set(node, { role: 'group', 'aria-label': label }), update };
}

/** The bar stays while the views change beneath it, so that typing keeps its focus. */
export function filterBar() {
  const valuesOf = (/** @type {string} */ key) => [...tally(allSites, facets[key]).keys()].filter(Boolean).sort();
  const [present, families, kinds] = [valuesOf('status'), valuesOf('family'), valuesOf('kind')];
  const byStatus = chipGroup('status', 'Status', Object.keys(statuses).filter((status) => present.includes(status)));
  const byOperator = [families.length > 1 && chipGroup('family', 'Operator family', families), kinds.length > 1 && chipGroup('kind', 'Kind of guard', kinds)].flatMap((group) => group || []);
  const search = document.createElement('input');
  set(search, { id: 'search', type: 'search', 'aria-label': 'Search', spellcheck: 'false', autocomplete: 'off', placeholder: page.forge ? 'Search fields' : 'Search code, files, tests' });
  search.addEventListener('input', () => refine({ q: search.value }));
  search.addEventListener('keydown', (event) => {
    const first = event.key === 'Enter' && stops()[0];
    if (!first) return;
    search.blur();
    go(at(first));
  });
  const result = set(el('span.matches'), { role: 'status' });
  const clear = button('button.plain', () => { clearFilters(); search.focus(); }, 'Clear');
  const node = el('div.filters',
    el('div.bar-row', byStatus.node, result, clear, el('label.search', search, el('kbd', '/'))),
    byOperator.length && el('div.bar-row', byOperator.map((group) => group.node)));
  /** @type {string | undefined} */
  let shownFor;
  const update = () => {
    if (shownFor !== filterState()) [byStatus, ...byOperator].forEach((group) => group.update());
    shownFor = filterState();
    search.value = address().get('q') ?? '';
    clear.hidden = !filterState();
    fill(result, filterState() && !page.invalid && counted(matching().size, siteNoun));
  };
  return { node: set(node, { role: 'search' }), update };
}
