// A pool for Vitest 4 and 5 whose workers outlive a run. Starting one takes ten times as long as most trials.
'use strict';

const { fork } = require('node:child_process');
const { once } = require('node:events');

/** @typedef {import('node:child_process').ChildProcess} ChildProcess */
/** @typedef {InstanceType<typeof import('./trial.cjs').Trial>} Trial */

const NAME = 'naysay';
const MAX_WORKERS = 3;

/** @param {ChildProcess} worker */
function kill(worker) {
  try {
    // The whole group, for what its tests left running.
    if (worker.pid) process.kill(-worker.pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

class ReusedPool {
  /** @param {string} entry the path of vitest/worker */
  constructor(entry) {
    this.entry = entry;
    /** @type {Map<string, ChildProcess>} The most recently used comes last. */
    this.idle = new Map();
    /** @type {Set<ChildProcess>} */
    this.busy = new Set();
  }

  /**
   * Has a run use reusable workers for some files.
   * @param {Trial} trial
   * @param {import('./vitest.cjs').Specification[]} specifications
   * @param {() => Promise<unknown>} run
   */
  async run(trial, specifications, run) {
    /** @type {Promise<void>[]} */
    const returns = [];
    const pools = specifications.map((specification) => specification.pool);
    for (const specification of specifications.filter(({ pool }) => pool === 'forks' || pool === 'threads')) {
      specification.pool = NAME;
      specification.project.config.poolRunner = { name: NAME, createPoolWorker: (/** @type {any} */ options) => this.lend(trial, options, returns) };
    }
    try {
      await run();
      // Vitest does not wait for a worker to stop.
      await Promise.all(returns);
    } finally {
      specifications.forEach((specification, i) => (specification.pool = pools[i]));
    }
  }

  /**
   * Returns what Vitest calls a PoolWorker.
   * @param {Trial} trial
   * @param {{project: {name: string}, environment: {name: string}, env: NodeJS.ProcessEnv, execArgv: string[]}} options
   * @param {Promise<void>[]} returns
   */
  lend(trial, { project, environment, env, execArgv }, returns) {
    const key = JSON.stringify([project.name, environment.name, execArgv]);
    const kept = this.idle.get(key);
    this.idle.delete(key);
    if (kept?.connected) trial.note('reused');
    const worker = kept?.connected ? kept : this.spawn(env, execArgv);
    const ready = worker === kept ? Promise.resolve() : once(worker, 'message');
    this.busy.add(worker);

    /** @type {[string, (...args: any[]) => void][]} */
    const listeners = [];
    /** @type {(event: string, listener: (...args: any[]) => void) => void} */
    const on = (event, listener) => {
      listeners.push([event, listener]);
      worker.on(event, listener);
    };
    /** @type {Promise<boolean>} */
    const clean = new Promise((resolve) => {
      on('message', (message) => message?.naysay === 'done' && resolve(message.clean));
      on('exit', () => resolve(false));
    });
    returns.push(clean.then((isClean) => this.takeBack(trial, key, worker, isClean, listeners)));
    let told = false;

    return {
      name: NAME,
      on,
      off: worker.off.bind(worker),
      deserialize: (/** @type {unknown} */ data) => data,
      /** @param {any} message */
      send(message) {
        told ||= message?.type === 'stop';
        if (worker.connected) worker.send(message);
      },
      async start() {
        if (await Promise.race([ready.then(() => false), clean.then(() => true)])) throw new Error('the worker ended as it started');
        worker.send({ naysay: 'env', env });
      },
      async stop() {
        // If Vitest gives up on a worker, it sends no stop message.
        if (!told) kill(worker);
      },
    };
  }

  /**
   * @param {NodeJS.ProcessEnv} env
   * @param {string[]} execArgv
   */
  spawn(env, execArgv) {
    const worker = fork(`${__dirname}/vitest-worker.cjs`, [this.entry], {
      env,
      execArgv,
      detached: true,
      serialization: 'advanced',
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    // A message may be on its way to a worker that a mutant has ended.
    return worker.on('error', () => {});
  }

  /**
   * @param {Trial} trial
   * @param {string} key
   * @param {ChildProcess} worker
   * @param {boolean} clean
   * @param {[string, (...args: any[]) => void][]} listeners
   */
  takeBack(trial, key, worker, clean, listeners) {
    for (const [event, listener] of listeners) worker.off(event, listener);
    this.busy.delete(worker);
    if (clean) {
      this.idle.set(key, worker);
    } else {
      trial.note('workerDone');
      kill(worker);
    }
    if (this.idle.size > MAX_WORKERS) this.drop([...this.idle.keys()].slice(0, 1));
  }

  /** @param {string[]} [keys] */
  drop(keys = [...this.idle.keys()]) {
    for (const key of keys) {
      kill(/** @type {ChildProcess} */ (this.idle.get(key)));
      this.idle.delete(key);
    }
  }

  /** Kills the workers at work, and says whether there were any. */
  stop() {
    this.busy.forEach(kill);
    return this.busy.size > 0;
  }
}

module.exports = { ReusedPool };
