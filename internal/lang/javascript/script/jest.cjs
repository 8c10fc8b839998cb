// Runs the project's own Jest, with its own config. Jest gives each file a new
// global object and module registry, so one process can run them again and again.
'use strict';

const { existsSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const hook = require('./jest-hook.cjs');
const { hasLeaked, resources } = require('./leftovers.cjs');
const settings = require('./settings.cjs');

/** @typedef {import('@jest/types').Config.ProjectConfig} ProjectConfig */

/**
 * Returns the require of a package. Under pnpm, only that finds the package's own dependencies.
 * @param {NodeJS.Require} from
 * @param {string} name
 */
const within = (from, name) => createRequire(from.resolve(`${name}/package.json`));

/**
 * Returns Jest's reader of its command line. Before version 30, only an inner module exports it.
 * @param {NodeJS.Require} cli
 * @returns {(args: string[]) => any}
 */
function argumentReader(cli) {
  const main = cli.resolve('jest-cli');
  const inner = ['run.js', 'cli/index.js'].map((name) => join(dirname(main), name)).find(existsSync);
  return cli(main).buildArgv ?? cli(inner ?? main).buildArgv;
}

/**
 * @param {string[]} args
 * @returns {Promise<import('./serve.cjs').Runner>}
 */
async function open(args) {
  process.env.NODE_ENV ??= 'test';
  const cli = within(within(createRequire(`${process.cwd()}/`), 'jest'), 'jest-cli');
  const core = within(cli, '@jest/core');
  const { createTestScheduler, runCLI, SearchSource, TestWatcher = core('jest-watcher').TestWatcher } = cli('@jest/core');
  const { readConfigs, readInitialOptions } = cli('jest-config');
  const given = await argumentReader(cli)(args);
  const argv = {
    ...given,
    ...{ runInBand: true, maxWorkers: undefined, watch: false, watchAll: false, watchman: false, bail: 0, notify: false },
    // Each of these would choose tests by what git or an earlier run has recorded.
    ...{ all: true, onlyChanged: false, onlyFailures: false, lastCommit: false, changedFilesWithAncestor: false, changedSince: undefined },
    ...{ coverage: false, collectCoverage: false, reporters: [`${__dirname}/jest-reporter.cjs`], cacheDirectory: `${settings.Home}/jest` },
  };
  const projects = argv.projects ?? [process.cwd()];
  /** @type {{globalConfig: import('@jest/types').Config.GlobalConfig, configs: ProjectConfig[]}} */
  const { globalConfig, configs } = await readConfigs(argv, projects);
  hook.use(configs[0].testRunner);
  const testRunner = require.resolve('./jest-hook.cjs');

  /** @type {any[] | undefined} */
  let contexts;
  /** @param {ProjectConfig} config */
  function contextOf(config) {
    cli('jest-util').createDirectory(config.cacheDirectory);
    return core('jest-runtime').default.createContext({ ...config, testRunner }, { maxWorkers: 1, watch: false, watchman: false });
  }

  /** @param {ProjectConfig} config */
  function isChosen({ displayName }) {
    return (argv.selectProjects?.includes(displayName?.name) ?? true) && !argv.ignoreProjects?.includes(displayName?.name);
  }

  /** @param {string[]} files */
  async function schedule(files) {
    contexts ??= await Promise.all(configs.filter(isChosen).map(contextOf));
    const tests = contexts.flatMap((context) => files.filter((path) => new SearchSource(context).isTestFilePath(path)).map((path) => ({ context, path })));
    const scheduler = await createTestScheduler(globalConfig, { firstRun: true, previousSuccess: true });
    return scheduler.scheduleTests(tests, new TestWatcher({ isWatchMode: false }));
  }

  return {
    async list() {
      const { log } = console;
      let listed = '[]';
      console.log = (text) => (listed = text);
      await runCLI({ ...argv, listTests: true, json: true }, projects);
      console.log = log;
      const own = await readInitialOptions?.(given.config).catch(() => undefined);
      return {
        Files: JSON.parse(listed),
        Whole: [globalConfig, ...configs].some((config) => config.globalSetup || config.globalTeardown) ? 'it has a global set-up' : '',
        Opaque: !createTestScheduler || configs.some((config) => !/jest-circus/.test(config.testRunner) || !/[/\\]jest-runner[/\\]/.test(config.runner)),
        Serial: Boolean(given.runInBand) || Number(given.maxWorkers ?? own?.config.maxWorkers) === 1,
        Reuses: false,
      };
    },

    async run(trial) {
      const { Files, Whole } = trial.request;
      const before = resources();
      trial.attach();
      if (contexts) trial.note('reused');
      const results = Whole ? (await runCLI({ ...argv, testRunner, _: Files, runTestsByPath: true }, projects)).results : await schedule(Files);
      for (const { testExecError, failureMessage } of results.testResults) {
        if (testExecError) trial.fail('', { ...testExecError, message: testExecError.message || failureMessage });
      }
      if (!Whole && (await hasLeaked(before))) trial.note('closeServer');
      return results.success;
    },

    stop: () => false,
    close: async () => {},
  };
}

module.exports = { open };
