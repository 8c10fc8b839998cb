// Keeps a test runner loaded, and runs a trial for each request.
// The protocol is that of the Go method proc.Server.Ask.
// Usage: node serve.cjs list|once|serve RUNNER ARGUMENT...
'use strict';

const { writeFileSync, writeSync } = require('node:fs');
const { Socket } = require('node:net');
const { createInterface } = require('node:readline');
const settings = require('./settings.cjs');
const { naysay: theSwitch } = require('./switch.cjs');
const { Trial } = require('./trial.cjs');

/**
 * The Go type listing.
 * @typedef {{Files: string[], Whole: string, Opaque: boolean, Serial: boolean, Reuses: boolean}} Listing
 */

/**
 * @typedef {object} Runner
 * @property {() => Promise<Listing>} list
 * @property {(trial: InstanceType<typeof Trial>) => Promise<boolean>} run says whether the tests were green
 * @property {() => boolean} stop ends the run under way, if it can do so and live on
 * @property {() => Promise<void>} close
 */

const [REQUESTS, REPLIES] = [3, 4];
const exit = process.exit.bind(process);

/** @param {Runner} runner */
async function runTrial(runner) {
  const trial = new Trial();
  Object.assign(process.env, trial.request.Env);
  process.exitCode = 0;
  try {
    return (await runner.run(trial)) ? 0 : 1;
  } catch (error) {
    trial.fail('', error);
    trial.note('closeServer');
    return 1;
  } finally {
    trial.close();
  }
}

/** @param {Runner} runner */
function serve(runner) {
  const requests = createInterface({ input: new Socket({ fd: REQUESTS, readable: true, writable: false }) });
  requests.on('close', () => exit(0));
  requests.on('line', async (request) => {
    if (request !== 'stop') writeSync(REPLIES, `${await runTrial(runner)}\n`);
    else if (!runner.stop()) exit(1);
  });
  writeSync(REPLIES, 'ready\n');
}

async function main() {
  const [task, name, ...args] = process.argv.splice(2);
  /** @type {Runner} */
  const runner = await require(`./${name}.cjs`).open(args);
  if (task === 'serve') return serve(runner);
  if (task === 'once') {
    const status = await runTrial(runner);
    await runner.close();
    return exit(status);
  }
  const listing = await runner.list();
  // A server loads the config only once, so a mutant in code that the config runs would have no effect.
  if (theSwitch.seen.woven) listing.Whole ||= "the runner's config loads code in scope";
  writeFileSync(settings.Request, JSON.stringify(listing));
  return exit(0);
}

main().catch((error) => {
  writeSync(2, `${error?.stack ?? error}\n`);
  exit(1);
});
