// The page's data, as written by html.go and the html_*.go files.

/**
 * @typedef {object} Page
 * @property {'sweep' | 'forge' | 'prove'} kind
 * @property {string} project
 * @property {string} version
 * @property {{tone: string, label: string, figure: string, headline: string, detail: string, uncounted?: string}} verdict
 * @property {string[]} [loosened]
 * @property {{reason: string, detail: string, hint?: string, output?: string}} [invalid]
 * @property {SourceFile[]} files Worst first.
 * @property {{name: string, passed: boolean, detail: string}[]} controls
 * @property {{name: string, rows: string[]}[]} facts
 * @property {Sweep} [sweep]
 * @property {Forge} [forge]
 * @property {Proof} [proof]
 */
/** @typedef {{path: string, sites: Site[], index: number, body?: Body}} SourceFile */
/**
 * @typedef {object} Site A mutant, or a field of forge's input.
 * @property {string} id
 * @property {string} status
 * @property {number} line It is 0 for a field.
 * @property {number} from
 * @property {number} to
 * @property {string} text
 * @property {string} [operator]
 * @property {string} [function]
 * @property {string} [invariant]
 * @property {string} [witness]
 * @property {string} [maskedBy]
 * @property {number[]} [firedBy] Indexes into the sweep's tests.
 * @property {string} [note] An uncaught mutant's guard, or a remark on a field.
 * @property {boolean} [known]
 * @property {boolean} [lost]
 * @property {number} [rank] A mutant's place when all are sorted worst first.
 * @property {number} [risk]
 * @property {number} [also] The number of other uncaught mutants in its check, if it is their worst.
 * @property {string} [follows] The id of that worst one, if it is one of those others.
 * @property {SourceFile} file
 * @property {number} index Its place in its file.
 * @property {number} order Its place among all.
 * @property {string} [words] What a search looks through.
 */
/** @typedef {{text: string, kinds: string, numbers?: number[], note?: string, details: Detail[]}} Body */
/** @typedef {{detector: string, suite?: string, test: string, kind: string, output: string}} Witness */
/**
 * @typedef {{title?: string, advice: string, show: string, col: number, language?: string, replacement: string, witness?: Witness,
 *   lost?: Witness, firedByCount?: number, maskedBy?: {id: string, file: string, line: number}}} Detail
 */
/** @typedef {{caught: number, scored: number}} Score */
/**
 * @typedef {object} Sweep
 * @property {{min_score: number, ratchet?: Score, floors?: {path: string, min_score: number, score: Score, passed: boolean}[]}} [gate]
 * @property {{name: string, guarded: boolean, mutants: string[], witnesses: string[]}[]} invariants
 * @property {{name: string, caught: number, caught_alone?: number, fixtures?: {path: string, flips: boolean}[]}[]} detectors
 * @property {{source: string, reason: string, mutants: string[]}[]} exclusions
 * @property {Record<string, string>} operators
 * @property {string[]} tests
 */
/**
 * @typedef {{id: string, kind: string, classes: string[], sources: string[], edits: {place: string, what: string}[],
 *   resealed: boolean, path: string, why: string, output: string}} Finding
 */
/** @typedef {{forgeries: Finding[], crashes: Finding[], warnings: Finding[]}} Forge */
/** @typedef {{name?: string, is: string, states: number, parts?: Bounds[]}} Bounds */
/** @typedef {{states: {formula: number, enumerated: number}, accepted: number, dishonest: number, accepted_dishonest: number, honest_refused: number}} Counts */
/**
 * @typedef {object} Proof
 * @property {string} theorem
 * @property {{reason: string, detail: string}[]} reasons
 * @property {Counts} [counts]
 * @property {(Counts & {name: string})[]} universes
 * @property {string} counterexample
 * @property {string} refusedExample
 * @property {{name: string, refuted: boolean, accepted: number, acceptedDishonest: number, counterexample: string}[]} controls
 * @property {{states: number, accepted: number, disagreements: number}} [bridge]
 * @property {Bounds[]} bounds
 * @property {Bounds[]} bridgeBounds
 * @property {string[]} doesNotProve
 */

/** @param {string} id */
const parseBlock = (id) => JSON.parse(document.getElementById(id)?.textContent ?? '');

/** @type {Page} */
export const page = parseBlock('page');

export const allSites = page.files.flatMap((file, index) => {
  file.index = index;
  return file.sites.map((site, index) => Object.assign(site, { file, index }));
});
allSites.forEach((site, order) => (site.order = order));

export const siteById = new Map(allSites.map((site) => [site.id, site]));

/** What a site is called, in text and in links. */
export const siteNoun = page.forge ? 'field' : 'mutant';

/**
 * The statuses, worst first, with the side of the score on which each counts.
 * @type {Record<string, {side: 'against' | 'for' | 'out', means: string}>}
 */
export const statuses = {
  survived: { side: 'against', means: 'The edit changes what a test runs, but no test fails' },
  unfired: { side: 'against', means: 'No test has an input for which the edit matters' },
  flaky: { side: 'against', means: 'A test fails with the edit, but not every time' },
  'fail-open': { side: 'against', means: 'A false value is refused, but there is a way around the check' },
  unbound: { side: 'against', means: 'No false value is refused' },
  caught: { side: 'for', means: 'A test fails with the edit, every time' },
  timeout: { side: 'for', means: 'With the edit, the tests hang or run out of memory' },
  bound: { side: 'for', means: 'A false value is refused' },
  sealed: { side: 'out', means: 'Any change breaks a seal, so nothing shows whether the value itself is checked' },
  excluded: { side: 'out', means: 'It is excluded from the score, with a reason' },
  unviable: { side: 'out', means: 'It does not build, so it is left out of the score' },
  free: { side: 'out', means: 'The config says that it may be anything' },
  pending: { side: 'out', means: 'It was not judged' },
};
const statusRanks = new Map(Object.keys(statuses).map((status, rank) => [status, rank]));

/** @param {Site} site */
export const rankOf = (site) => statusRanks.get(site.status) ?? 0;

/** @param {Site} site */
export const isGap = (site) => statuses[site.status].side === 'against';

/** Uncaught mutants come first, in the order of all reports. @param {Site} a @param {Site} b */
export const worstFirst = (a, b) => (a.rank && b.rank && isGap(a) && isGap(b) ? 0 : rankOf(a) - rankOf(b)) || (a.rank ?? 0) - (b.rank ?? 0);

/** @param {Site} site */
export const familyOf = (site) => site.operator?.split('.')[0] ?? '';

/** A refusal's kind of guard is its operator, less the family. Other sites have none. @param {Site} site */
export const kindOf = (site) => (familyOf(site) === 'refusal' && site.operator?.split('.')[1]) || '';

/** @param {Site} site */
export const testsThatFired = (site) => site.firedBy?.map((index) => page.sweep?.tests[index] ?? '') ?? [];

/** @param {Site} site */
export const placeOf = (site) => (site.line ? `${site.file.path}:${site.line}` : site.file.path);

/** @param {SourceFile} file @returns {Body} */
export const bodyOf = (file) => (file.body ??= parseBlock(`body-${file.index}`));

/** @param {Site[]} sites @returns {Score} */
export function scoreOf(sites) {
  const caught = sites.filter((site) => statuses[site.status].side === 'for').length;
  return { caught, scored: caught + sites.filter(isGap).length };
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
export function tally(items, keyOf) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const key of items.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
