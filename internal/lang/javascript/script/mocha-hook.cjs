// Mocha's own command line loads this with --require, to choose the tests and hear how they go. So Mocha reads the
// project's config as usual, and starts Node again if that names a loader.
'use strict';

const { realpathSync, writeFileSync } = require('node:fs');
const { intercept } = require('./intercept.cjs');
const settings = require('./settings.cjs');
const { Trial } = require('./trial.cjs');

/** @typedef {{type: string, title: string, file?: string, state?: string, parent?: Suite, titlePath: () => string[]}} Runnable a test or a hook */
/** @typedef {{root?: boolean, tests: Runnable[], suites: Suite[]}} Suite */

const exit = process.exit.bind(process);

/** Mocha uses one of these as soon as it has found its files. Which one depends on its version and mode. */
const LOADERS = ['loadFiles', 'loadFilesAsync', 'run'];

/** @type {(suite: Suite) => Runnable[]} */
const testsIn = (suite) => [...suite.tests, ...suite.suites.flatMap(testsIn)];

/**
 * Returns the tests to leave out so that a hook does not fail again. An afterEach hook may fail because of one test.
 * @param {Runnable} hook
 */
function testsBehind({ title, parent }) {
  if (!parent || parent.root || title.startsWith('"after each"')) return [];
  return testsIn(parent).filter((test) => title.startsWith('"after all"') || !test.state);
}

/** @param {any} mocha */
function reportFiles({ files, options }) {
  const fixtures = [options.globalSetup ?? [], options.globalTeardown ?? []].flat().length > 0;
  writeFileSync(settings.Request, JSON.stringify({ files, parallel: Boolean(options.parallel) && !(options.jobs < 2), fixtures }));
  exit(0);
}

/**
 * Takes out the tests that the trial does not want. Mocha runs no hooks for a suite that is left empty.
 * @param {InstanceType<typeof Trial>} trial
 * @param {any} runner
 */
function choose(trial, runner) {
  /** @type {Map<Runnable, string>} */
  const names = new Map();
  /** @param {Suite} suite */
  function prune(suite) {
    for (const test of suite.tests) if (!names.has(test)) names.set(test, trial.name(test.file ?? '', test.titlePath()));
    suite.tests = suite.tests.filter((test) => trial.wants(names.get(test) ?? '', test.title));
    suite.suites.forEach(prune);
  }
  runner.on('start', () => prune(runner.suite));
  // A `before` hook may have added tests.
  intercept(runner, 'runTests', (args, proceed) => {
    prune(args[0]);
    return proceed(args);
  });
  return names;
}

/**
 * @param {InstanceType<typeof Trial>} trial
 * @param {any} runner
 */
function follow(trial, runner) {
  const names = choose(trial, runner);
  /** @type {{name: string, result: 'passed' | 'failed' | 'skipped' | 'retried'} | undefined} */
  let current;
  // Mocha ends a test before its afterEach hooks. Here it lasts until something else starts.
  function end() {
    if (current) trial.end(current.name, current.result === 'retried' ? 'failed' : current.result);
    current = undefined;
  }
  for (const event of ['suite', 'suite end', 'end']) runner.on(event, end);
  runner.on('hook', (/** @type {Runnable} */ hook) => /^"(before|after) all"/.test(hook.title) && end());

  runner.on('test', (/** @type {Runnable} */ test) => {
    // A retry runs a copy of the test.
    if (current?.result === 'retried') names.set(test, current.name);
    else end();
    const name = names.get(test) ?? trial.name(test.file ?? '', test.titlePath());
    if (!current) trial.begin(name);
    current = { name, result: 'passed' };
  });
  runner.on('retry', () => current && (current.result = 'retried'));
  runner.on('pending', (/** @type {Runnable} */ test) => {
    if (current && current.name === names.get(test)) current.result = 'skipped';
    else trial.note('skipped', names.get(test));
  });
  runner.on('fail', (/** @type {Runnable} */ failed, /** @type {unknown} */ error) => {
    const name = names.get(failed) ?? current?.name ?? '';
    if (current?.name === name) current.result = 'failed';
    const affected = failed.type === 'hook' ? testsBehind(failed).flatMap((test) => names.get(test) ?? []) : [];
    trial.fail(name, error, failed.type === 'hook' ? failed.titlePath().join(' > ') : '', affected);
    if (trial.request.FailFast) runner.abort();
  });
}

/** @param {object} prototype Mocha's */
function instrument(prototype) {
  const trial = new Trial().attach();
  const { Files, Names, Tests, Whole } = trial.request;
  const wanted = Files.filter((_, i) => !trial.without.has(Names[i]));
  let loading = -1;
  /** @param {unknown} error */
  function blameFile(error) {
    if (Whole && loading >= 0) trial.fail('', error, '', [Names[loading]]);
    loading = -1;
    throw error;
  }
  /** @type {unknown} */
  let first;
  for (const name of LOADERS) {
    intercept(prototype, name, (args, proceed, mocha) => {
      // Any later Mocha is one that a test has made.
      if (mocha !== (first ??= mocha)) return proceed(args);
      // Files is sorted, and Mocha's order matters.
      mocha.files = mocha.files.filter((/** @type {string} */ file) => wanted.includes(file) || !file.startsWith(`${settings.Mirror}/`));
      mocha.suite.bail(false);
      if (name !== 'loadFilesAsync') return proceed(args);
      mocha.suite.on('pre-require', (/** @type {unknown} */ _context, /** @type {string} */ file) => (loading = Files.indexOf(file)));
      return proceed(args).catch(blameFile);
    });
  }
  intercept(prototype, 'run', ([done], proceed, mocha) => {
    if (mocha !== (first ??= mocha)) return proceed([done]);
    mocha.reporter(function (/** @type {any} */ runner) {
      follow(trial, runner);
    });
    // Otherwise Mocha shortens the paths by which trial.cjs knows the project's frames.
    mocha.options.fullTrace = true;
    /** @param {number} failures */
    function finish(failures) {
      done?.(failures);
      // A test that failed or was left out may be the one that closes a server, and Mocha would wait for ever.
      if (failures > 0 || Tests) exit();
    }
    return proceed([finish]);
  });
}

const [home] = /^.*(?=\/(bin|lib\/cli)\/[^/]+$)/.exec(realpathSync(process.argv[1])) ?? [];
const exported = require(String(home));
const { prototype } = exported.default ?? exported;
if (process.env.NAYSAY_MOCHA_LIST) for (const name of LOADERS) intercept(prototype, name, (_args, _proceed, mocha) => reportFiles(mocha));
else instrument(prototype);
