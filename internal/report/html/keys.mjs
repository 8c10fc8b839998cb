// Keyboard shortcuts, and their help dialog.

import { step } from './card.mjs';
import { button, el, fill, set } from './dom.mjs';
import { clearFilters, filterState } from './filters.mjs';
import { page, siteById, siteNoun } from './model.mjs';
import { address, go, refine } from './route.mjs';
import { switchTheme } from './theme.mjs';

export function showHelp() {
  const gap = page.forge ? 'open field' : 'uncaught mutant';
  const keys = [
    ['j n', `The next ${gap}, or the next of the chosen statuses`], ['k p', 'The one before'], ['/', 'Search. Enter opens the first match'],
    ['Esc', 'Close the card, then leave the file, then clear the filters'], ['← → ↑ ↓', 'Move among marks, rows and files'],
    ['1 … 9', 'Switch the view'], ['t', 'Light or dark'], ['?', 'This help'],
  ];
  const dialog = document.createElement('dialog');
  fill(set(dialog, { 'aria-label': 'Keys' }), el('h2', 'Keys'),
    el('dl', keys.map(([names, what]) => el('div', el('dt', names.split(' ').map((name) => (name === '…' ? name : el('kbd', name)))), el('dd', what)))),
    button('button.chip', () => dialog.close(), 'Close'));
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

function backOut() {
  const site = siteById.get(address().get(siteNoun) ?? '');
  if (site) go({ file: site.file.path });
  else if (!address().has('file') && filterState()) clearFilters();
  else if (address().size) go({});
}

function startSearch() {
  if (!document.getElementById('search')?.checkVisibility()) go({});
  const search = document.getElementById('search');
  if (search instanceof HTMLInputElement) {
    search.focus();
    search.select();
  }
}

/**
 * Moves the focus along a row's links, or to another row. It returns whether it did.
 * @param {HTMLElement} from
 * @param {string} key
 */
function moveFocus(from, key) {
  const way = key === 'ArrowRight' || key === 'ArrowDown' ? 1 : -1;
  const sideways = key === 'ArrowRight' || key === 'ArrowLeft';
  const group = from.closest(sideways ? '.strip, .listing' : '.map, .rows, .files');
  const selector = !group?.matches('.listing') ? (!sideways && group?.matches('.map') ? 'a.path' : 'a, button') : '.line a, .line button';
  if (!group || from.closest('.card')) return false;
  const next = [...group.querySelectorAll(selector)].filter((node) =>
    (sideways || !node.closest('.strip')?.contains(from)) &&
    from.compareDocumentPosition(node) & (way > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING)).at(way > 0 ? 0 : -1);
  if (next instanceof HTMLElement) next.focus();
  return Boolean(next);
}

/** @param {import('./views.mjs').View[]} views */
export function listenToKeys(views) {
  /** @type {Map<string, () => void>} */
  const actions = new Map([
    ['j', () => step(1)], ['n', () => step(1)], ['k', () => step(-1)], ['p', () => step(-1)],
    ['/', startSearch], ['Escape', backOut], ['t', switchTheme], ['?', showHelp],
  ]);
  views.forEach((view, i) => actions.set(String(i + 1), () => go({ view: view.name })));
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector('dialog[open]')) return;
    if (target instanceof HTMLInputElement) {
      if (key !== 'Escape') return;
      refine({ q: '' });
      target.blur();
    } else if (key.startsWith('Arrow')) {
      if (!(target instanceof HTMLElement && moveFocus(target, key))) return;
    } else if (actions.has(key)) {
      actions.get(key)?.();
    } else {
      return;
    }
    event.preventDefault();
  });
}
