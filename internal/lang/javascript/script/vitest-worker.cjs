// A worker process of vitest-pool.cjs. Vitest evaluates the project's modules again for each file, and this
// undoes the file's other effects. Only installed packages stay loaded.
'use strict';

const { pathToFileURL } = require('node:url');
const { Snapshot, hasLeaked, resources } = require('./leftovers.cjs');
const settings = require('./settings.cjs');
const { naysay: theSwitch } = require('./switch.cjs');
const { listener } = require('./vitest-hook.cjs');

/** @typedef {(message: any) => void} Listener */

const send = /** @type {Listener} */ (process.send?.bind(process));
const exit = process.exit.bind(process);
const { env } = process;

/** @type {InstanceType<typeof Snapshot> | undefined} */
let snapshot;
let clean = true;
/** @type {string[]} */
let before = [];
/** @type {typeof process.exit | undefined} Vitest's replacement for process.exit, which it installs only once. */
let refuseExit;

/** @param {NodeJS.ProcessEnv} wanted */
function setEnvironment(wanted) {
  // Leave SSR alone, since Vitest sets it only once.
  for (const name of Object.keys(env)) if (!(name in wanted) && name !== 'SSR') delete env[name];
  for (const [name, value] of Object.entries(wanted)) if (env[name] !== value && name !== 'SSR') env[name] = value;
}

/**
 * What an installed package does as it loads must stay, since it will not load again.
 * @param {{runExternalModule: (id: string) => Promise<unknown>}} evaluator
 */
function keepWhatPackagesDo(evaluator) {
  const load = evaluator.runExternalModule.bind(evaluator);
  const known = new Set();
  evaluator.runExternalModule = async (id) => {
    if (known.has(id)) return load(id);
    known.add(id);
    const earlier = new Snapshot();
    try {
      return await load(id);
    } finally {
      snapshot?.adopt(earlier);
    }
  };
}

listener.beforeCollect = (runner) => {
  if (!refuseExit) keepWhatPackagesDo(runner.moduleRunner.evaluator);
  process.exit = refuseExit ??= process.exit;
  snapshot = new Snapshot();
};

function undo() {
  const { vi } = Reflect.get(globalThis, '__vitest_index__');
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(`${settings.Mirror}/`) && !path.endsWith('.node')) delete require.cache[path];
  }
  process.exitCode = undefined;
  return snapshot?.restore() === true && !theSwitch.seen.permanent;
}

/** Vitest binds setTimeout as it loads, and a timer of its own must not look like one that the tests left. */
async function loadVitest() {
  const { setTimeout } = globalThis;
  let loading = true;
  /** @type {ProxyHandler<typeof setTimeout>} */
  const handler = { apply: (real, self, args) => (loading ? Reflect.apply(real, self, args) : Reflect.apply(real, self, args).unref()) };
  globalThis.setTimeout = new Proxy(setTimeout, handler);
  const vitest = await import(pathToFileURL(process.argv.splice(2)[0]).href);
  [globalThis.setTimeout, loading] = [setTimeout, false];
  return vitest;
}

async function main() {
  const { init, runBaseTests, setupEnvironment } = await loadVitest();
  // Loading fetch's classes defines a global that cannot be deleted, so do it before the first snapshot.
  void Response;
  /** @type {Set<Listener>} The first is Vitest's own. The others serve one run. */
  const listeners = new Set();
  process.on('disconnect', () => exit(0));
  process.on('message', (/** @type {any} */ message) => {
    if (message?.naysay !== 'env') return [...listeners].forEach((each) => each(message));
    setEnvironment(message.env);
    before = resources();
  });

  /** @type {(method: string) => (state: unknown, traces: unknown) => Promise<void>} */
  const runTests = (method) => async (state, traces) => {
    clean = false;
    await runBaseTests(method, state, traces);
    try {
      clean = undo();
    } catch {
      // The tests have broken what it takes to tidy up after them.
    }
  };
  init({
    post: send,
    on: (/** @type {Listener} */ each) => listeners.add(each),
    off: (/** @type {Listener} */ each) => listeners.delete(each),
    setup: setupEnvironment,
    runTests: runTests('run'),
    collectTests: runTests('collect'),
    async teardown() {
      [...listeners].slice(1).forEach((each) => listeners.delete(each));
      theSwitch.detach();
      send({ naysay: 'done', clean: clean && !(await hasLeaked(before)) });
    },
  });
  send({ naysay: 'ready' });
}

void main();
