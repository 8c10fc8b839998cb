// A certificate: what was proved, within which bounds, and what was not.

import { counted, el, grouped, set } from './dom.mjs';
import { page } from './model.mjs';
import { badge, output, panel, table } from './parts.mjs';

/**
 * @param {import('./model.mjs').Bounds} bounds
 * @returns {HTMLElement}
 */
function boundsTree({ name, is, states, parts = [] }) {
  const label = [el('span', name && el('code', name), ' ', is), el('span.aside', counted(states, 'state'))];
  if (!parts.length) return el('div.leaf', label);
  return set(el('details', el('summary', label), el('div.parts', parts.map(boundsTree))), { open: '' });
}

/** @param {import('./model.mjs').Counts} counts */
function countTiles({ states, dishonest, accepted, accepted_dishonest: forged, honest_refused: refused }) {
  /** @type {[number, string, string?][]} */
  const tiles = [
    [states.enumerated, `states walked, of ${grouped(states.formula)} by formula`], [dishonest, 'are dishonest'], [accepted, 'are accepted'],
    [forged, 'are dishonest and accepted', forged ? '.survived' : '.caught'], [refused, 'are honest, but refused'],
  ];
  return el('div.tiles', tiles.map(([n, label, tone = '']) => el(`div.tile${tone}`, el('strong', grouped(n)), label)));
}

/** @param {import('./model.mjs').Proof} proof */
export function proofView(proof) {
  const { bridge, controls, universes } = proof;
  const reasons = proof.reasons.filter(({ reason, detail }) => reason !== page.invalid?.reason || detail !== page.invalid.detail);
  return el('div.stack',
    proof.theorem && panel('Theorem', page.verdict.tone === 'pass' ? '' : 'Not proved', el('p.theorem', proof.theorem)),
    proof.counts && countTiles(proof.counts),
    reasons.length && panel('Why it is not proved', '', table(['Reason', 'Detail'], reasons.map(({ reason, detail }) => [el('code', reason), detail]))),
    el('div.columns',
      el('div.stack',
        proof.counterexample && panel([badge('survived', 'counterexample'), 'Dishonest, and accepted'], 'The smallest', output(proof.counterexample)),
        proof.bounds.length && panel('Bounds', 'The proof covers only the states within them', el('div.tree', proof.bounds.map(boundsTree))),
        universes.length > 1 && panel('Universes', '', table(['Name', '>States', '>Dishonest', '>Accepted', '>Both'],
          universes.map((one) => [el('b', one.name), ...[one.states.enumerated, one.dishonest, one.accepted, one.accepted_dishonest].map(grouped)]))),
        proof.bridgeBounds.length && panel('Bounds of the bridge', '', el('div.tree', proof.bridgeBounds.map(boundsTree)))),
      el('div.stack',
        proof.doesNotProve.length && panel('What this does not prove', '', el('ul.limits', proof.doesNotProve.map((limit) => el('li', limit)))),
        controls.length && panel('Controls', 'Unsound verifiers, which must be refuted', controls.map((control) => el('div.finding',
          el('p', badge(control.refuted ? 'caught' : 'survived', control.refuted ? 'refuted' : 'NOT refuted'), ' ', el('b', control.name)),
          el('p', `It accepts ${grouped(control.accepted)}, of which ${grouped(control.acceptedDishonest)} are dishonest.`),
          control.counterexample && el('details', el('summary', 'Its smallest counterexample'), output(control.counterexample))))),
        bridge && panel('Bridge', 'From the model to the real code', el('p.finding',
          `The real code ran on ${counted(bridge.states, 'state')}, accepts ${grouped(bridge.accepted)}, and disagrees on ${grouped(bridge.disagreements)}.`)),
        proof.refusedExample && panel('Honest, but refused', 'The smallest', output(proof.refusedExample)))));
}
