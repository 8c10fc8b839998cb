// The filter bar, and which sites pass its filters.

import { button, counted, el, fill, grouped, set } from './dom.mjs';
import { allSites, familyOf, isGap, page, placeOf, siteNoun, statuses, tally } from './model.mjs';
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
  const words = [site.id, placeOf(site), site.status, site.text, site.operator, site.function, site.invariant, site.witness, site.note, ...flags];
  return words.filter(Boolean).join('\n').toLowerCase();
}

/** @type {{state?: string, sites: Set<Site>}} */
let lastMatch = { sites: new Set() };

/** Returns the sites that pass the filters, worst file first. */
export function matching() {
  if (lastMatch.state !== filterState()) {
    const [status, family, terms] = [chosen('status'), chosen('family'), address().get('q')?.toLowerCase().split(/\s+/).filter(Boolean) ?? []];
    const sites = allSites.filter((site) =>
      (!status.length || status.includes(site.status)) &&
      (!family.length || family.includes(familyOf(site))) &&
      terms.every((term) => (site.words ??= wordsOf(site)).includes(term)));
    lastMatch = { state: filterState(), sites: new Set(sites) };
  }
  return lastMatch.sites;
}

/** Returns the sites through which j and k step: those that need work, unless the filters ask for others. */
export function stops() {
  const sites = [...matching()];
  if (chosen('status').length) return sites;
  const gaps = sites.filter(isGap);
  return [gaps.filter((site) => !site.known), gaps].find((some) => some.length) ?? sites;
}

export const clearFilters = () => refine({ status: '', family: '', q: '' });

export const nothingMatches = () => el('p.empty', `No ${siteNoun} matches these filters. `, button('button.plain', clearFilters, 'Clear them'));

/** The bar stays while the views change beneath it, so that typing keeps its focus. */
export function filterBar() {
  /** @type {(() => void)[]} */
  const updates = [];
  /**
   * @param {string} key
   * @param {string} value
   * @param {number | undefined} n
   */
  const chip = (key, value, n) => {
    const toggle = () => refine({ [key]: (chosen(key).includes(value) ? chosen(key).filter((other) => other !== value) : [...chosen(key), value]).join(',') });
    // Show no counts for an invalid run: a reader could work out a score from them.
    const node = button('button.chip', toggle, key === 'status' && glyph(value), value, !page.invalid && el('span.count', grouped(n ?? 0)));
    updates.push(() => set(node, { 'aria-pressed': String(chosen(key).includes(value)) }));
    return set(node, { [`data-${key}`]: value, title: key === 'status' ? statuses[value].means : `Only the ${value} operators` });
  };
  const [byStatus, byFamily] = [tally(allSites, (site) => site.status), tally(allSites, familyOf)];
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
    set(el('div.chips', Object.keys(statuses).filter((status) => byStatus.has(status)).map((status) => chip('status', status, byStatus.get(status)))), { role: 'group', 'aria-label': 'Status' }),
    byFamily.size > 1 && set(el('div.chips.families', [...byFamily.keys()].sort().map((family) => chip('family', family, byFamily.get(family)))), { role: 'group', 'aria-label': 'Operator family' }),
    result, clear, el('label.search', search, el('kbd', '/')));
  const update = () => {
    updates.forEach((update) => update());
    search.value = address().get('q') ?? '';
    clear.hidden = !filterState();
    fill(result, filterState() && !page.invalid && counted(matching().size, siteNoun));
  };
  return { node: set(node, { role: 'search' }), update };
}
