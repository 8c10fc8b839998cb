// Extends the runner in Vitest's worker, to choose the tests of a file and hear how they go.
'use strict';

const { Trial } = require('./trial.cjs');

/** @typedef {{name: string, mode: string, filepath?: string, tasks?: Task[], result?: {state: string, errors?: unknown[]}}} Task */

/** @type {(suite: Task, above: string[]) => [Task, string[]][]} */
const testsOf = (suite, above) =>
  (suite.tasks ?? []).flatMap((task) => (task.tasks ? testsOf(task, [...above, task.name]) : [[task, [...above, task.name]]]));

/**
 * A reused worker listens here for the moment between Vitest's own set-up and the project's.
 * @type {{beforeCollect: (runner: any) => void}}
 */
const listener = { beforeCollect: () => {} };

/** @param {any} Base */
function extend(Base) {
  return class extends Base {
    /** @type {InstanceType<typeof Trial> | undefined} */
    #trial;
    /** @type {Map<Task, string>} */
    #chosen = new Map();
    #red = false;

    /** @param {unknown[]} args */
    onBeforeCollect(...args) {
      this.#trial = new Trial().attach();
      listener.beforeCollect(this);
      return super.onBeforeCollect?.(...args);
    }

    /** @param {Task[]} files */
    onBeforeRunFiles(files) {
      const trial = /** @type {InstanceType<typeof Trial>} */ (this.#trial);
      /** @type {Set<Task>} */
      const leftOut = new Set();
      /** Vitest would still run the hooks of a suite whose tests are all skipped. @param {Task} task */
      function skipEmptySuites(task) {
        const tests = testsOf(task, []);
        if (tests.length > 0 && tests.every(([test]) => leftOut.has(test))) task.mode = 'skip';
        else task.tasks?.forEach(skipEmptySuites);
      }
      for (const file of files) {
        for (const [test, titles] of testsOf(file, [])) {
          const name = trial.name(file.filepath ?? '', titles);
          if (trial.leavesOut(name, test.name)) leftOut.add(test);
          if (!trial.wants(name, test.name)) test.mode = 'skip';
          else if (test.mode === 'skip' || test.mode === 'todo') trial.note('skipped', name);
          else this.#chosen.set(test, name);
        }
        if (leftOut.size > 0) file.tasks?.forEach(skipEmptySuites);
      }
      return super.onBeforeRunFiles?.(files);
    }

    /** @param {Task} test */
    async onBeforeRunTask(test) {
      // Vitest does not call onAfterRunTask for a test that skips itself.
      this.#endSkipped();
      if (this.#red && this.#trial?.request.FailFast) test.mode = 'skip';
      await super.onBeforeRunTask?.(test);
      const name = this.#chosen.get(test);
      if (name !== undefined && test.mode !== 'skip') this.#trial?.begin(name);
    }

    /** @param {Task} test */
    onAfterRunTask(test) {
      const failed = test.result?.state === 'fail';
      this.#red ||= failed;
      this.#trial?.end(this.#chosen.get(test) ?? '', failed ? 'failed' : test.result?.state === 'skip' ? 'skipped' : 'passed');
      return super.onAfterRunTask?.(test);
    }

    /** @param {unknown[]} args */
    onAfterRunFiles(...args) {
      this.#endSkipped();
      this.#trial?.close();
      return super.onAfterRunFiles?.(...args);
    }

    #endSkipped() {
      if (!this.#trial?.started.size) return;
      for (const [test, name] of this.#chosen) if (test.result?.state === 'skip') this.#trial.end(name, 'skipped');
    }
  };
}

module.exports = { extend, listener, testsOf };
