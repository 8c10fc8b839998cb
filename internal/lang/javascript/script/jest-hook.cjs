// Stands in for Jest's testRunner, to choose the tests of a file and hear how they go.
'use strict';

const { Trial } = require('./trial.cjs');

/** @typedef {import('@jest/types').Circus.TestEntry} Test */
/** @typedef {import('@jest/types').Circus.DescribeBlock} Block */
/** @typedef {(event: import('@jest/types').Circus.Event, state: import('@jest/types').Circus.State) => void | Promise<void>} Handler */

let circus = '';

/** @type {(block: Block, above: string[]) => [Test, string[]][]} */
const testsOf = (block, above) =>
  block.children.flatMap((child) => (child.type === 'test' ? [[child, [...above, child.name]]] : testsOf(child, [...above, child.name])));

/**
 * Circus pairs an error with one that was made where the test was declared.
 * @param {unknown} error
 */
const thrown = (error) => (Array.isArray(error) ? (error[0] ?? error[1]) : error);

/**
 * @param {InstanceType<typeof Trial>} trial
 * @param {string} file
 * @param {() => boolean} retries whether a test that fails may yet pass
 * @returns {Handler}
 */
function follow(trial, file, retries) {
  /** @type {Map<Test, string>} */
  const chosen = new Map();
  let red = false;
  return (event, state) => {
    if (event.name === 'run_start') {
      for (const [test, titles] of testsOf(state.rootDescribeBlock, [])) {
        const name = trial.name(file, titles);
        if (trial.wants(name, test.name)) chosen.set(test, name);
        else test.mode = 'skip';
      }
    } else if (event.name === 'run_finish') {
      for (const [test, name] of chosen) if (test.errors.length > 0) trial.fail(name, thrown(test.errors[0]));
      for (const error of state.unhandledErrors) trial.fail('', thrown(error));
    }
    const name = 'test' in event && event.test ? chosen.get(event.test) : undefined;
    if (name === undefined) return;
    if (event.name === 'test_start') {
      if (red && trial.request.FailFast && !retries()) event.test.mode = 'skip';
      else trial.begin(name);
    } else if (event.name === 'test_skip' || event.name === 'test_todo') {
      trial.end(name, 'skipped');
    } else if (event.name === 'test_done') {
      red ||= event.test.errors.length > 0;
      trial.end(name, event.test.errors.length > 0 ? 'failed' : 'passed');
    }
  };
}

/**
 * @param {unknown} globalConfig
 * @param {unknown} config
 * @param {{global: object, handleTestEvent?: Handler}} environment
 * @param {unknown} runtime
 * @param {string} file
 * @param {unknown[]} rest
 */
async function testRunner(globalConfig, config, environment, runtime, file, ...rest) {
  const trial = new Trial();
  const ours = follow(trial, file, () => Reflect.get(environment.global, Symbol.for('RETRY_TIMES')) > 0);
  const theirs = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    ours(event, state);
    return theirs?.(event, state);
  };
  try {
    const real = require(circus);
    return await (real.default ?? real)(globalConfig, config, environment, runtime, file, ...rest);
  } finally {
    trial.close();
  }
}

/** @param {string} path of the testRunner that the project would have used */
testRunner.use = (path) => {
  circus = path;
};

module.exports = testRunner;
