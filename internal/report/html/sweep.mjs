// A sweep's views of its invariants, detectors and exclusions.

import { counted, el, grouped, inBatches } from './dom.mjs';
import { allSites, page, scoreOf, statuses, tally } from './model.mjs';
import { badge, heading, panel, siteRows, table } from './parts.mjs';
import { link } from './route.mjs';

/** @typedef {import('./model.mjs').Sweep} Sweep */

/** @param {string} text */
const unlessInvalid = (text) => el('p.empty', page.invalid ? 'The run is invalid, so there is nothing to show here.' : text);

/** @param {Sweep} sweep */
export function invariantsView({ invariants }) {
  const sorted = invariants.toSorted((a, b) => Number(a.guarded) - Number(b.guarded));
  return el('div.stack',
    heading('Invariants', 'Promises that the config declares, each with edits that break it. One is guarded only if every such edit is caught.'),
    !sorted.length && unlessInvalid('None is declared. A [[mutant]] in naysay.toml declares one.'),
    sorted.map(({ name, guarded, mutants, witnesses }) => panel(
      [badge(guarded ? 'caught' : 'survived', guarded ? 'guarded' : 'NOT guarded'), name], counted(mutants.length, 'mutant'),
      siteRows(mutants),
      el('p.foot.names', witnesses.length ? ['Witnessed by', ...witnesses.map((name) => el('code', name))] : 'No test is its witness.'))));
}

const witnessesListed = 15;

/** @param {Sweep} sweep */
export function detectorsView({ detectors }) {
  const alone = detectors.some((detector) => detector.caught_alone !== undefined);
  const { scored } = scoreOf(allSites);
  const caught = page.invalid ? [] : allSites.filter((site) => statuses[site.status].side === 'for');
  const witnesses = [...tally(caught, (site) => site.witness ?? '')].sort((a, b) => b[1] - a[1]).slice(0, witnessesListed);
  /** @param {number} n @param {number} of */
  const bar = (n, of) => {
    const part = el('span');
    part.style.width = `${of && (100 * n) / of}%`;
    return el('span.amount', el('span.bar', part), grouped(n));
  };
  return el('div.stack',
    heading('Detectors', 'What can catch a mutant. They run in order, and a mutant is credited to the first that fails.'),
    !detectors.length ? unlessInvalid('None ran.') : panel(counted(detectors.length, 'detector'), alone ? `Of ${grouped(scored)} scored` : '--each-detector also tries each alone',
      table(['Detector', '>Caught in its turn', ...(alone ? ['>Caught alone'] : [])],
        detectors.map((one) => [el('b', one.name), bar(one.caught, scored), ...(alone ? [one.caught_alone === undefined ? '' : bar(one.caught_alone, scored)] : [])]))),
    detectors.map(({ name, fixtures = [] }) => fixtures.length && panel(`Fixtures of ${name}`, 'A fixture is useful only if some mutant changes the answer to it',
      table(['Fixture', 'Answer'], fixtures.toSorted((a, b) => Number(a.flips) - Number(b.flips))
        .map(({ path, flips }) => [el('code', path), badge(flips ? 'caught' : 'unfired', flips ? 'a mutant flips it' : 'no mutant flips it')])))),
    witnesses.length && panel('The busiest witnesses', 'A mutant has one witness, though others might catch it too',
      table(['Test', '>Mutants'], witnesses.map(([name, n]) => [link('a', { view: 'list', q: name, status: 'caught,timeout', family: '', kind: '' }, el('code', name)), bar(n, witnesses[0][1])]))));
}

/** @param {Sweep} sweep */
export function exclusionsView({ exclusions }) {
  const unviable = allSites.filter((site) => site.status === 'unviable').map((site) => site.id);
  return el('div.stack',
    heading('Exclusions', 'What is left out of the score, and why. An exclusion needs a reason, and one that matches nothing makes a run invalid.'),
    !exclusions.length ? el('p.empty', 'Nothing is excluded.')
      : inBatches(el('div.stack'), exclusions, ({ source, reason, mutants }) => panel(reason, el('code', source), siteRows(mutants))),
    unviable.length && panel('Left out because they do not build', counted(unviable.length, 'mutant'), siteRows(unviable)));
}
