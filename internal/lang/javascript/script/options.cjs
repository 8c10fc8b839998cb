// Turns off the options of the tool that this process runs, if they would decide a trial in place of
// its tests: a coverage floor, a type check, or a choice of tests by what earlier runs or git have recorded.
'use strict';

const fs = require('node:fs');
const { isMainThread } = require('node:worker_threads');
const { intercept } = require('./intercept.cjs');

/**
 * @typedef {object} Tool
 * @property {RegExp} script matches the real path of its program
 * @property {number} [from] is the first major version for which this holds
 * @property {RegExp} [flags] are taken out, with a `true` or `false` that follows
 * @property {RegExp} [valued] are taken out, with their values
 * @property {string[]} [first] go before the arguments, to overrule the tool's config
 * @property {string[]} [last] go after them
 */

/** @type {Tool[]} The first match applies. */
const TOOLS = [
  { script: /\/c8\/bin\/c8\.js$/, flags: /^--(check-coverage|checkCoverage|100)$/, first: ['--check-coverage=false', '--100=false'] },
  { script: /\/nyc\/bin\/nyc\.js$/, flags: /^--(check-coverage|checkCoverage)$/, first: ['--check-coverage=false'] },
  {
    script: /\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/,
    flags: /^(-[fo]|--(all|coverage|collect-?coverage|only-?(changed|failures)|last-?commit|changed-?files-?with-?ancestor))$/i,
    valued: /^--changed-?since$/i,
    first: ['--coverage=false', '--onlyFailures=false', '--all=true'],
  },
  { script: /\/vitest\/vitest\.mjs$/, flags: /^--coverage(\.enabled)?$/, valued: /^--changed$/, first: ['--no-changed', '--coverage.enabled=false'] },
  {
    script: /\/tap\/dist\/\w+\/run\.m?js$/,
    flags: /^(-n|--changed)$/,
    valued: /^(-s|--save)$/,
    first: ['--no-changed', '--allow-incomplete-coverage', '--allow-empty-coverage'],
  },
  { script: /\/tap\/bin\/run\.js$/, from: 14, flags: /^(-n|--(changed|check-coverage|100))$/, valued: /^(-s|--(save|lines|branches|functions|statements))$/, first: ['--no-changed', '--no-check-coverage'] },
  { script: /\/(@playwright\/test|playwright)\/cli\.js$/, flags: /^--last-failed$/, valued: /^--only-changed$/ },
  // These start a native compiler, which checkers.cjs cannot change.
  { script: /\/bin\/(tsc|tsgo)(\.js)?$/, from: 7, last: ['--noCheck'] },
];

/** A runner sets one of these for its tests. */
const IN_A_TEST = ['JEST_WORKER_ID', 'VITEST', 'NODE_TEST_CONTEXT', 'TAP_CHILD_ID'];

/**
 * @param {Tool} tool
 * @param {string[]} args
 */
function rewrite({ flags, valued, first = [], last = [] }, args) {
  const kept = [];
  for (let i = 0; i < args.length; i++) {
    const [name, value] = args[i].split('=');
    const next = value === undefined ? (args[i + 1] ?? '-') : '-';
    if (flags?.test(name)) i += Number(/^(true|false)$/.test(next));
    else if (valued?.test(name)) i += Number(!next.startsWith('-'));
    else kept.push(args[i]);
  }
  return [...first, ...kept, ...last];
}

/** Returns the tool that this process runs, if it is an installed one. */
function runningTool() {
  try {
    const path = fs.realpathSync(process.argv[1]);
    const [home] = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path) ?? [];
    const major = () => parseInt(require(`${home}/package.json`).version);
    return home ? TOOLS.find((tool) => tool.script.test(path) && (!tool.from || major() >= tool.from)) : undefined;
  } catch {
    return undefined; // Node was given no file
  }
}

/** Has node:test find no record of earlier runs. Its config file can name one, which no argument can undo. */
function forgetEarlierRuns() {
  intercept(fs, 'readFileSync', (args, proceed) => (new Error().stack?.includes('at parsePreviousRuns (node:') ? '[]' : proceed(args)));
}

function install() {
  if (process.execArgv.some((option) => /^--(test-rerun-failures|experimental-(default-)?config-file)/.test(option))) forgetEarlierRuns();
  // A test that starts a tool gets what it asked for.
  const tool = isMainThread && !IN_A_TEST.some((name) => process.env[name]) ? runningTool() : undefined;
  if (!tool) return;
  const args = process.argv.splice(2);
  // The check-coverage command of c8 and nyc only enforces a minimum, so skip it.
  if (tool.flags?.test('--checkCoverage') && args.includes('check-coverage')) process.exit(0);
  process.argv.push(...rewrite(tool, args));
}

module.exports = { install };
