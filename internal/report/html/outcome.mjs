// The top of the first view: the verdict, or why there is none.

import { el, grouped, percent } from './dom.mjs';
import { allSites, page, scoreOf, tally } from './model.mjs';
import { badge, fractionOf, output, shares } from './parts.mjs';
import { link } from './route.mjs';

/** @type {Record<string, string>} */
const toneStatuses = { pass: 'caught', fail: 'survived', open: 'pending' };

export function outcome() {
  const { loosened } = page;
  return el('div', loosened && el('section.outcome.loosened',
    el('div', el('h1', "This change loosens the project's checks"), output(loosened.join('\n')))), verdictOf());
}

function verdictOf() {
  const { verdict, invalid } = page;
  if (invalid) {
    return el('section.outcome.invalid',
      el('div.figure', el('span.stamp', verdict.label), el('strong', verdict.figure)),
      el('div.words', el('h1', el('code', invalid.reason)), el('p', invalid.detail), invalid.output && output(invalid.output),
        invalid.hint && el('p.hint', el('b', 'Next step: '), invalid.hint)));
  }
  return el(`section.outcome.${verdict.tone}`,
    el('div.figure', el('strong', verdict.figure), verdict.label !== verdict.figure && badge(toneStatuses[verdict.tone], verdict.label),
      verdict.uncounted && link('a.uncounted', { view: 'exclusions' }, `not counting ${verdict.uncounted}`)),
    el('div.words', el('h1', verdict.headline), verdict.detail && el('p', verdict.detail), meter(), gates()));
}

function meter() {
  const gate = page.sweep?.gate;
  if (!scoreOf(allSites).scored || (page.sweep && !gate)) return null;
  const node = el('div.meter', shares(tally(allSites, (site) => site.status)));
  // Under --ratchet the minimum applies to another score than this bar shows, so draw no tick.
  if (gate && !gate.ratchet) {
    const tick = el(`span.tick${gate.min_score < 0.2 ? '.early' : ''}`, el('span', `minimum ${percent(gate.min_score)}`));
    tick.style.left = `${100 * gate.min_score}%`;
    node.append(tick);
  }
  return node;
}

function gates() {
  const gate = page.sweep?.gate;
  const rows = (gate?.floors ?? []).map((floor) => el('li',
    badge(floor.passed ? 'caught' : 'survived', floor.passed ? 'floor met' : 'below its floor'), el('code', floor.path),
    floor.score.scored ? `${fractionOf(floor.score)} caught, with a minimum of ${percent(floor.min_score)}` : 'no mutant of this sweep is there'));
  if (gate?.ratchet) {
    const known = scoreOf(allSites).scored - gate.ratchet.scored;
    rows.unshift(el('li', el('span.tag', 'ratchet'), `The gate leaves out the ${grouped(known)} that the lock knows, and judges ${fractionOf(gate.ratchet)}`));
  }
  return rows.length > 0 && el('ul.gates', rows);
}
