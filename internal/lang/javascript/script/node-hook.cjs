// Is preloaded into a test file under node:test, to select tests and follow them. node:test has no hook
// that can skip a test, and its reporters are called too late. So this patches its internal Test class,
// which it finds through async_hooks, since each test is an async resource.
'use strict';

const { createHook } = require('node:async_hooks');
const { isMainThread } = require('node:worker_threads');

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {Test | null} parent
 * @property {() => void} fn
 * @property {boolean} passed
 * @property {boolean} skipped
 * @property {boolean} isTodo
 * @property {{cause?: unknown, failureType?: string} | null} error
 * @property {Test[]} subtests
 */

/** @param {Test} test */
const isTest = (test) => test.parent !== null && test.constructor.name === 'Test';

/** @type {(test: Test) => string[]} */
const titles = (test) => (test.parent ? [...titles(test.parent), test.name] : []);

/**
 * Returns the outermost test that holds one. Only that can be run by itself.
 * @type {(test: Test) => Test | undefined}
 */
const topOf = (test) => (test.parent ? topOf(test.parent) : undefined) ?? (isTest(test) ? test : undefined);

/**
 * Returns the outermost tests in a suite, or the test itself.
 * @type {(test: Test) => Test[]}
 */
const topsIn = (test) => (isTest(test) ? [test] : test.subtests.flatMap(topsIn));

/** @type {(test: Test) => boolean} */
const didSomething = (test) => !test.skipped && !test.isTodo && (test.subtests.length === 0 || test.subtests.some(didSomething));

/**
 * @param {InstanceType<typeof import('./trial.cjs').Trial>} trial
 * @param {Record<'run' | 'runHook' | 'postRun', (...args: unknown[]) => unknown>} prototype
 */
function instrument(trial, prototype) {
  const { run, runHook, postRun } = prototype;
  /** @type {WeakMap<Test, string>} */
  const names = new WeakMap();
  /** @param {Test} test */
  const nameOf = (test) => names.get(test) ?? names.set(test, trial.name(process.argv[1], titles(test))).get(test) ?? '';
  /** @type {WeakSet<Test>} */
  const reached = new WeakSet();
  let red = false;
  trial.note('harness');

  prototype.run = /** @this {Test} */ function (/** @type {unknown[]} */ ...args) {
    if (topOf(this) === this && !reached.has(this)) {
      const name = nameOf(this);
      reached.add(this);
      if (trial.wants(name, this.name) && !(red && trial.request.FailFast)) trial.begin(name);
      else Object.assign(this, { skipped: true, fn() {} });
    }
    return run.apply(this, args);
  };

  prototype.runHook = /** @this {Test} */ function (/** @type {unknown[]} */ ...args) {
    const tests = this.parent && !topOf(this) ? topsIn(this) : [];
    // Each test is named, in order, since the numbers of tests with one title depend on that.
    if (tests.length > 0 && tests.filter((test) => trial.leavesOut(nameOf(test), test.name)).length === tests.length) return Promise.resolve();
    return runHook.apply(this, args);
  };

  prototype.postRun = /** @this {Test} */ function (/** @type {unknown[]} */ ...args) {
    const top = topOf(this) ?? this;
    const name = reached.has(top) ? nameOf(top) : '';
    const hook = !isTest(this) && this.constructor.name !== 'Suite';
    const failed = !this.passed && !this.isTodo && !this.skipped;
    if (failed && !hook && this.error && this.error.failureType !== 'subtestsFailed') {
      red = true;
      trial.fail(name, this.error.cause ?? this.error, '', name || !this.parent ? [] : topsIn(top).map(nameOf));
    }
    if (reached.has(this)) trial.end(name, failed ? 'failed' : didSomething(this) ? 'passed' : 'skipped');
    else if (!name && !hook && this.skipped) trial.note('skipped', titles(this).join(' > '));
    return postRun.apply(this, args);
  };
}

// Remove the variable and the option, or a test's child processes would inherit them.
if (isMainThread && process.env.NAYSAY_NODE_TEST === __dirname) {
  delete process.env.NAYSAY_NODE_TEST;
  process.execArgv.splice(process.execArgv.indexOf(__filename) - 1, 2);
  const { Trial } = require('./trial.cjs');
  const trial = new Trial().attach();
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test') return;
      hook.disable();
      instrument(trial, Object.getPrototypeOf(resource));
    },
  }).enable();
}
