// The view of one source file, beside the list of all files.

import { button, el, grouped, inBatches, set } from './dom.mjs';
import { clearFilters, matching } from './filters.mjs';
import { fieldCard } from './forge.mjs';
import { Listing } from './listing.mjs';
import { matchingFiles } from './map.mjs';
import { isGap, page, scoreOf, tally } from './model.mjs';
import { mutantCard } from './mutant.mjs';
import { fractionOf, panel, pathLabel, shares } from './parts.mjs';
import { link } from './route.mjs';

/** @param {import('./model.mjs').SourceFile} current */
function fileList(current) {
  const files = matchingFiles();
  const list = inBatches(el('nav.files'), files, ({ file, sites }) => {
    const gaps = page.invalid ? 0 : sites.filter(isGap).length;
    const node = link('a', { file: file.path }, el('span.path', pathLabel(file.path)), gaps && set(el('span.gaps', grouped(gaps)), { title: `${gaps} to look at` }));
    // The list is a single stop for the Tab key. The arrow keys move within it.
    return set(node, file === current ? { 'aria-current': 'page' } : { tabindex: '-1' });
  }, { size: Math.max(100, files.findIndex(({ file }) => file === current) + 20), asked: true });
  return set(list, { 'aria-label': 'Files' });
}

/** @param {import('./model.mjs').SourceFile} file */
export function sourceView(file) {
  const shown = matching();
  const listing = new Listing(file, file.sites.filter((site) => shown.has(site)));
  const sum = !page.invalid && [shares(tally(file.sites, (site) => site.status)), `${fractionOf(scoreOf(file.sites))} ${page.forge ? 'bound' : 'caught'}`];
  const { note } = listing.body;
  // The filter bar may have scrolled out of sight, so say here that it hides some sites.
  const hiding = file.sites.some((site) => !shown.has(site)) && button('button.plain', clearFilters, 'Filters hide some sites: clear them');
  return {
    node: el('div.source', fileList(file), panel(pathLabel(file.path), [hiding, ...(sum || [])], note && el('p.note', note), listing.node)),
    listing: listing.node,
    /** @param {import('./model.mjs').Site} [site] */
    select: (site) => listing.select(site, site && (page.forge ? fieldCard(site, page.forge) : mutantCard(site))),
  };
}
