// Runs the project's own Vitest, with its own config. This process keeps what Vite has transformed.
'use strict';

const { readFileSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const settings = require('./settings.cjs');
const { ReusedPool } = require('./vitest-pool.cjs');
const { testsOf } = require('./vitest-hook.cjs');

/** @typedef {{project: any, moduleId: string, pool: string}} Specification */

const manifest = createRequire(`${process.cwd()}/`).resolve('vitest/package.json');
const { version, exports: entries } = JSON.parse(readFileSync(manifest, 'utf8'));
const [major, minor] = version.split('.').map(Number);
/** The versions whose workers vitest-worker.cjs can reuse. It relies on their inner workings, so check each new one. */
const REUSABLE = [4, 5];

/**
 * Returns the path of one of Vitest's ES modules.
 * @param {string} name
 */
function entry(name) {
  let target = entries[name];
  while (typeof target !== 'string') target = target.import ?? target.default;
  return join(dirname(manifest), target);
}

/**
 * Writes the module that Vitest takes for its runner: the project's, with our hooks.
 * @param {string | undefined} own
 * @param {number} serial
 */
function writeRunner(own, serial) {
  const stock = major > 4 || (major === 4 && minor > 0) ? ['TestRunner', entry('.')] : ['VitestTestRunner', entry('./runners')];
  const [name, from] = own ? ['default', own] : stock;
  const hook = JSON.stringify(require.resolve('./vitest-hook.cjs'));
  const path = join(dirname(settings.Request), `runner${serial}.mjs`);
  writeFileSync(
    path,
    `import { ${name} as Base } from ${JSON.stringify(from)};\n` +
      `export default process.getBuiltinModule('module').createRequire(${hook})(${hook}).extend(Base);\n`,
  );
  return path;
}

/** @param {any} config */
function isSerial(config) {
  const pool = config.poolOptions?.[config.pool];
  return config.fileParallelism === false || config.maxWorkers === 1 || Boolean(pool?.singleFork || pool?.singleThread);
}

/** @param {any} config */
function whyWhole(config) {
  if ([config.globalSetup ?? []].flat().length > 0) return 'it has a global set-up';
  return config.isolate === false || config.poolOptions?.[config.pool]?.isolate === false ? 'its files are not isolated' : '';
}

/** @param {string[]} args */
async function start(args) {
  const { createVitest, parseCLI } = await import(pathToFileURL(entry('./node')).href);
  const { filter, options } = parseCLI(['vitest', ...args]);
  const reporter = { onUserConsoleLog: (/** @type {{content: string}} */ log) => void process.stdout.write(log.content) };
  const vitest = await createVitest('test', {
    ...options,
    ...{ run: true, watch: false, api: false, ui: false, open: false, cache: false, changed: false, coverage: { enabled: false }, reporter: undefined, reporters: [reporter] },
  });
  /** @type {any[]} */
  const configs = [...new Set([vitest, ...vitest.projects].map((project) => project.config))];
  const serial = configs.some(isSerial);
  for (const [i, config] of configs.entries()) {
    // One file at a time, so that the log says which test fired what.
    Object.assign(config, { runner: writeRunner(config.runner, i), fileParallelism: false, maxWorkers: 1, minWorkers: 1, bail: 0 });
  }
  // For a browser's environment, such as jsdom, Vite reads only the folders that it is allowed.
  for (const project of vitest.projects) (project.vite ?? project.server).config.server.fs.allow.push(dirname(settings.Request));
  /** @type {any[]} */
  const found = await (vitest.getRelevantTestSpecifications ?? vitest.globTestFiles).call(vitest, filter);
  // Skip type tests, which a run-time switch cannot affect.
  const specifications = found.filter((specification) => specification.pool !== 'typescript');
  return { vitest, configs, serial, specifications };
}

/**
 * Before version 2, it was a pair.
 * @param {any} specification
 * @returns {string}
 */
const fileOf = (specification) => specification.moduleId ?? specification[1];

/**
 * @param {InstanceType<typeof import('./trial.cjs').Trial>} trial
 * @param {any} vitest
 */
function noteFailures(trial, vitest) {
  /** @type {Map<unknown, string>} */
  const names = new Map();
  /** @param {any} task */
  function noteSuites(task) {
    if (task.tasks && task.result?.errors?.length > 0) {
      trial.fail('', task.result.errors[0], '', task.filepath ? [] : testsOf(task, []).map(([test]) => names.get(test) ?? ''));
    }
    task.tasks?.forEach(noteSuites);
  }
  for (const file of vitest.state.getFiles()) {
    trial.names.clear();
    for (const [test, titles] of testsOf(file, [])) {
      const name = trial.name(file.filepath, titles);
      names.set(test, name);
      if (test.result?.state === 'fail') trial.fail(name, test.result.errors?.[0]);
    }
    noteSuites(file);
  }
  const unhandled = vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : vitest.state.getUnhandledErrors();
  for (const error of unhandled) trial.fail('', error);
  return unhandled.length;
}

/**
 * @param {string[]} args
 * @returns {Promise<import('./serve.cjs').Runner>}
 */
async function open(args) {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  let now = await start(args);
  // Without Vite's module runner, Node itself loads the project's modules, and can never load them again.
  const reloads = now.configs.every((config) => config.experimental?.viteModuleRunner !== false);
  const pool = REUSABLE.includes(major) && reloads ? new ReusedPool(entry('./worker')) : undefined;
  /** @type {string[]} */
  let edited = [];

  /** @param {string[]} files */
  async function forget(files) {
    if (now.vitest.invalidateFile) return files.forEach((file) => now.vitest.invalidateFile(file));
    await now.vitest.close();
    now = await start(args);
  }

  return {
    list: async () => ({
      Files: now.specifications.map(fileOf),
      Whole: now.configs.map(whyWhole).find(Boolean) ?? '',
      Opaque: now.configs.some((config) => config.browser?.enabled || !/^(vm)?(forks|threads)$/i.test(config.pool)),
      Serial: now.serial,
      Reuses: pool !== undefined,
    }),

    async run(trial) {
      const { Files, Cold, Fresh, Edited } = trial.request;
      if (Fresh) pool?.drop();
      if (edited.length + Edited.length > 0) await forget([...edited, ...Edited]);
      edited = Edited;
      const { vitest } = now;
      const chosen = now.specifications.filter((specification) => Files.includes(fileOf(specification)));
      const run = () => (vitest.runTestSpecifications ?? vitest.runFiles).call(vitest, chosen, true);
      vitest.state.filesMap.clear();
      await (pool && !Cold ? pool.run(trial, chosen, run) : run());
      return noteFailures(trial, vitest) === 0 && !process.exitCode;
    },

    stop: () => pool?.stop() ?? false,
    close: () => now.vitest.close(),
  };
}

module.exports = { open };
