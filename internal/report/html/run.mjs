// The Controls and Scope views, for both sweep and forge.

import { entry } from './card.mjs';
import { el, inBatches } from './dom.mjs';
import { page } from './model.mjs';
import { badge, heading, table } from './parts.mjs';

export function controlsView() {
  const rows = page.controls.map(({ name, passed, detail }) => [badge(passed ? 'caught' : 'survived', passed ? 'held' : 'FAILED'), el('b', name), detail]);
  return el('div.stack',
    heading('Controls', 'Runs whose answer is known beforehand. If one comes out otherwise, the measurement is broken, and naysay gives no result.'),
    rows.length ? el('section.panel', table(['Outcome', 'Control', 'What it showed'], rows)) : el('p.empty', 'No control was run.'));
}

export function scopeView() {
  return el('div.stack',
    heading('Scope', 'What was measured, and every setting that narrowed it. The result covers nothing else.'),
    el('section.panel', el('dl.facts',
      page.facts.map(({ name, rows }) => entry(name, inBatches(el('div'), rows, (row) => el('p', row), { size: 20, asked: true }))),
      page.version && entry('Report by', `naysay ${page.version}`))));
}
