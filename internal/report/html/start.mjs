// The page's frame. It draws the view that the URL's fragment names.

import { button, el, fill, focusOn, grouped, set } from './dom.mjs';
import { filterBar, filterState } from './filters.mjs';
import { listenToKeys, showHelp } from './keys.mjs';
import { page, siteById, siteNoun } from './model.mjs';
import { outcome } from './outcome.mjs';
import { address, hrefOf, link } from './route.mjs';
import { sourceView } from './source.mjs';
import { restoreTheme, switchTheme } from './theme.mjs';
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

export function start() {
  restoreTheme();
  const views = viewsOfPage();
  const [tabs, filters, lead, stray, content] = [views.map(tabOf), filterBar(), outcome(), el('p.note'), el('div')];
  const main = el('main', stray, lead, filters.node, content);
  document.body.append(frame(tabs, main));

  /** Where the reader was in each view, to come back to. @type {Map<unknown, number>} */
  const scrolls = new Map();
  /** @type {{place?: unknown, filters?: string, source?: ReturnType<typeof sourceView>}} */
  let drawn = {};
  const draw = () => {
    const parts = address();
    const site = siteById.get(parts.get(siteNoun) ?? '');
    const file = site?.file ?? page.files.find(({ path }) => path === parts.get('file'));
    const view = file ? undefined : views.find(({ name }) => name === parts.get('view')) ?? views[0];
    const [place, held] = [file ?? view, document.activeElement];
    const moved = place !== drawn.place;
    if (moved) scrolls.set(drawn.place, scrollY);

    const missing = !file && (parts.get(siteNoun) ?? parts.get('file'));
    fill(stray, missing && `This report has no ${missing}.`).hidden = !missing;
    lead.hidden = view !== views[0];
    filters.node.hidden = !file && !view?.filtered;
    filters.update();
    tabs.forEach((tab, i) => set(tab, { href: hrefOf({ view: views[i].name }), 'aria-current': views[i] === view ? 'page' : 'false' }));

    const first = !drawn.place;
    if (moved || filterState() !== drawn.filters) {
      const source = file && sourceView(file);
      fill(content, source ? source.node : view?.draw());
      drawn = { place, filters: filterState(), source };
    }
    if (moved) scrollTo(0, scrolls.get(place) ?? 0);
    const filtering = !moved && held instanceof HTMLElement && filters.node.contains(held) && (site?.id ?? '') === content.dataset.site;
    const top = scrollY;
    drawn.source?.select(site);
    content.dataset.site = site?.id ?? '';
    if (filtering) {
      // While the reader changes a filter, keep the scroll position and the focus.
      scrollTo(0, top);
      focusOn(held);
    } else if (moved && !site && !first) {
      focusOn(drawn.source?.listing ?? main);
    }
  };
  addEventListener('hashchange', draw);
  listenToKeys(views);
  draw();
}
