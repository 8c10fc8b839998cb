// The page's frame. It draws the view that the URL's fragment names.

import { button, el, fill, focusOn, grouped, set } from './dom.mjs';
import { filterBar, filterState } from './filters.mjs';
import { listenToKeys, showHelp } from './keys.mjs';
import { legend } from './legend.mjs';
import { page, siteById, siteNoun } from './model.mjs';
import { outcome } from './outcome.mjs';
import { address, followLinks, hrefOf, link } from './route.mjs';
import { sourceView } from './source.mjs';
import { restoreTheme, switchTheme } from './theme.mjs';
import { arrive, keepTrail } from './trail.mjs';
import { viewsOfPage } from './views.mjs';

/** @param {import('./views.mjs').View} view */
const tabOf = ({ name, label, count, alarm }) =>
  link('a', { view: name }, label, count && el(`span.count${alarm ? '.alarm' : ''}`, alarm && '! ', grouped(count)));

/**
 * @param {HTMLElement[]} tabs
 * @param {HTMLElement} main
 */
function frame(tabs, main) {
  const bar = el('header.top',
    link('a.brand', {}, el('span.logo'), 'naysay'), el('span.project', page.project, el('span.tag', page.kind)),
    set(el('nav.tabs', tabs), { 'aria-label': 'Views' }),
    el('span.tools',
      set(button('button.key', switchTheme, '◐'), { 'aria-label': 'Light or dark', title: 'Light or dark (t)' }),
      set(button('button.key', showHelp, '?'), { 'aria-label': 'Keys', title: 'Keys (?)' })));
  const { invalid, verdict } = page;
  const warning = invalid && set(el('p.alert', el('span', el('b', 'INVALID RUN'), ` ${verdict.figure}: ${invalid.reason}`)), { role: 'alert' });
  return el(`div.app${invalid ? '.void' : ''}`, button('button.skip', () => focusOn(main), 'Skip to the report'), bar, warning, main);
}

/** How many views and files are kept as they were drawn. */
const placesKept = 20;

export function start() {
  restoreTheme();
  const views = viewsOfPage();
  const [tabs, filters, lead, stray, content] = [views.map(tabOf), filterBar(), outcome(), el('p.note'), el('div')];
  const meanings = legend();
  const main = el('main', stray, lead, filters.node, meanings, content);
  document.body.append(frame(tabs, main));

  /** @type {{place?: unknown, filters?: string, node?: HTMLElement | null, source?: ReturnType<typeof sourceView>, top?: number}} */
  let drawn = {};
  /**
   * The places that the reader has left. Drawn afresh, a long list would have only its first rows, and be too short
   * to scroll to where they were.
   * @type {Map<unknown, typeof drawn>}
   */
  const kept = new Map();
  const draw = () => {
    const before = arrive();
    const parts = address();
    const site = siteById.get(parts.get(siteNoun) ?? '');
    const file = site?.file ?? page.files.find(({ path }) => path === parts.get('file'));
    const view = file ? undefined : views.find(({ name }) => name === parts.get('view')) ?? views[0];
    const [place, held] = [file ?? view, document.activeElement];
    const moved = place !== drawn.place;
    if (moved) kept.set(drawn.place, { ...drawn, top: scrollY });

    const missing = !file && (parts.get(siteNoun) ?? parts.get('file'));
    fill(stray, missing && `This report has no ${missing}.`).hidden = !missing;
    lead.hidden = view !== views[0];
    filters.node.hidden = !file && !view?.filtered;
    meanings.hidden = !view?.filtered;
    filters.update();
    tabs.forEach((tab, i) => set(tab, { href: hrefOf({ view: views[i].name }), 'aria-current': views[i] === view ? 'page' : 'false' }));

    const first = !drawn.place;
    if (moved || filterState() !== drawn.filters) {
      drawn = kept.get(place) ?? {};
      kept.delete(place);
      if (kept.size > placesKept) kept.delete(kept.keys().next().value);
      if (drawn.filters !== filterState()) {
        const source = file && sourceView(file);
        drawn = { place, filters: filterState(), node: source ? source.node : view?.draw(), source };
      }
      fill(content, drawn.node);
    }
    if (moved) scrollTo(0, drawn.top ?? 0);
    const filtering = !moved && held instanceof HTMLElement && filters.node.contains(held) && (site?.id ?? '') === content.dataset.site;
    const top = scrollY;
    drawn.source?.select(site);
    content.dataset.site = site?.id ?? '';
    if (before) {
      scrollTo(0, before.top);
      if (!site && !first) focusOn(before.focus instanceof HTMLElement && main.contains(before.focus) ? before.focus : main);
    } else if (filtering) {
      // While the reader changes a filter, keep the scroll position and the focus.
      scrollTo(0, top);
      focusOn(held);
    } else if (moved && !site && !first) {
      focusOn(drawn.source?.listing ?? main);
    }
  };
  addEventListener('hashchange', draw);
  keepTrail();
  followLinks();
  listenToKeys(views);
  draw();
}
