// Which views a result has.

import { findingsView, inputView } from './forge.mjs';
import { projectMap, siteList } from './map.mjs';
import { allSites, page } from './model.mjs';
import { proofView } from './proof.mjs';
import { controlsView, scopeView } from './run.mjs';
import { detectorsView, exclusionsView, invariantsView } from './sweep.mjs';

/**
 * @typedef {object} View
 * @property {string} name It is empty for the first.
 * @property {string} label
 * @property {() => HTMLElement | null} draw
 * @property {boolean} [filtered]
 * @property {number} [count]
 * @property {boolean} [alarm]
 */

/** @returns {View[]} */
export function viewsOfPage() {
  const { sweep, forge, proof, controls } = page;
  if (proof) return [{ name: '', label: 'Certificate', draw: () => proofView(proof) }];
  const filtered = allSites.length > 0;
  /** @type {View[]} */
  const views = [{ name: '', label: 'Overview', filtered, draw: forge ? () => inputView(forge) : projectMap }];
  if (filtered) views.push({ name: 'list', label: forge ? 'Fields' : 'Mutants', filtered, count: allSites.length, draw: siteList });
  if (sweep) {
    views.push(
      { name: 'invariants', label: 'Invariants', count: sweep.invariants.length, alarm: sweep.invariants.some(({ guarded }) => !guarded), draw: () => invariantsView(sweep) },
      { name: 'detectors', label: 'Detectors', count: sweep.detectors.length, draw: () => detectorsView(sweep) },
      { name: 'exclusions', label: 'Exclusions', count: sweep.exclusions.length, draw: () => exclusionsView(sweep) });
  }
  if (forge && !page.invalid) {
    /** @type {[string, string, import('./model.mjs').Finding[]][]} */
    const kinds = [
      ['Forgeries', 'Tampered inputs that the verifier accepted. To see one again, give it the saved input.', forge.forgeries],
      ['Crashes', 'Inputs that the verifier neither accepted nor refused, and what the fuzzer found. A crash does not count as a refusal.', forge.crashes],
      ['Warnings', 'Tampered inputs that the verifier accepted, but that may be harmless.', forge.warnings],
    ];
    for (const [label, text, findings] of kinds) {
      const alarm = findings === forge.forgeries && findings.length > 0;
      views.push({ name: label.toLowerCase(), label, count: findings.length, alarm, draw: () => findingsView(label, text, findings) });
    }
  }
  views.push(
    { name: 'controls', label: 'Controls', count: controls.length, alarm: controls.some(({ passed }) => !passed), draw: controlsView },
    { name: 'scope', label: 'Scope', draw: scopeView });
  return views;
}
