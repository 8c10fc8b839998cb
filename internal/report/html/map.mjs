// The overview, with one mark for each site of each file, and the list of all sites.

import { counted, el, grouped, inBatches } from './dom.mjs';
import { matching, nothingMatches } from './filters.mjs';
import { allSites, isGap, page, scoreOf, siteNoun, worstFirst } from './model.mjs';
import { fractionOf, glyph, mark, panel, pathLabel, siteRow, tagsOf } from './parts.mjs';
import { at, link } from './route.mjs';

/** @typedef {import('./model.mjs').Site} Site */

/** Returns the files that have a site which passes the filters, each with those sites. */
export function matchingFiles() {
  const shown = matching();
  return page.files.map((file) => ({ file, sites: file.sites.filter((site) => shown.has(site)) })).filter(({ sites }) => sites.length);
}

export function projectMap() {
  if (!allSites.length) return null;
  const files = matchingFiles();
  if (!files.length) return nothingMatches();
  const rows = inBatches(el('div.map'), files, ({ file, sites }) => el('div.strip',
    link('a.path', { file: file.path }, pathLabel(file.path)),
    inBatches(el(`div.marks${sites.length > 120 ? '.dense' : ''}`), sites, mark, { size: 300, asked: true }),
    !page.invalid && el(`span.fraction${file.sites.some(isGap) ? '' : '.full'}`, fractionOf(scoreOf(file.sites)))), { size: 25 });
  const picture = page.invalid
    ? panel('What the run reached', 'The run is invalid, so these verdicts give no score', rows)
    : panel(`${counted(files.length, 'file')}, worst first`, 'One mark for each mutant', rows);
  const gaps = page.invalid ? [] : files.flatMap(({ sites }) => sites.filter(isGap));
  return gaps.length ? el('div.columns', picture, firstGaps(gaps)) : picture;
}

/** Leaves out a check's other mutants, unless a filter has left only those. @param {Site[]} gaps */
const oneForEachCheck = (gaps) => (gaps.every((site) => site.follows) ? [...gaps] : gaps.filter((site) => !site.follows));

/** @param {Site[]} gaps */
function firstGaps(gaps) {
  const first = oneForEachCheck(gaps).sort(worstFirst).slice(0, 7);
  const all = { view: 'list', status: [...new Set(gaps.map((site) => site.status))].join(',') };
  return panel('Start here', link('a', all, `All ${grouped(gaps.length)} uncaught`), el('div.rows', first.map((site) =>
    link('a.row.gap', at(site), glyph(site.status), el('span.what',
      site.note && el('code.guard', site.note), el('code', site.text),
      el('span.where', el('span', `${site.file.path}:${site.line}`), el('span', site.status), site.also && el('span', `and ${counted(site.also, 'more mutant')}`), tagsOf(site)))))));
}

export function siteList() {
  const sites = [...matching()].sort(worstFirst);
  if (!sites.length) return nothingMatches();
  return panel(page.invalid ? 'What the run reached' : counted(sites.length, siteNoun), 'Worst first', inBatches(el('div.rows'), sites, siteRow));
}
