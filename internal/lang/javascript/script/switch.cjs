// JavaScript's access to the switch (see the Go package probe). Node cannot map a file, so this reads the
// modes once for each trial, and appends each hit to the hit log. Built-ins are captured now, because tests
// may mock them.
'use strict';

const { closeSync, openSync, readFileSync, writeSync } = require('node:fs');
const { performance } = require('node:perf_hooks');
const settings = require('./settings.cjs');

// The layout of the Go package woven.
const [MUTANTS, RECORDING, CRASH_IN_TEST, HEADER_WORDS] = [0, 2, 3, 12];
const [WATCH, ON, CRASH] = [1, 3, 4];
const CRASH_STATUS = 86;

/** A count only has to tell which refusal masks another, so a hot loop need not log all its hits. */
const MAX_HITS = 64;

const now = performance.now.bind(performance);
// Runners replace process.exit, and a listener could change the status.
const exit = /** @type {(status: number) => never} */ (Reflect.get(process, 'reallyExit').bind(process));

let modes = new Uint8Array(0);
let logged = new Uint8Array(0);
/** @type {Float64Array | null} When each mutant was last logged. It is null in the process that runs the tests, which calls testBoundary. */
let times = null;
let log = -1;
let recording = false;
let crashInTest = false;
/** @type {Set<string>} */
const reported = new Set();
const seen = { woven: false, permanent: false };

/** Reads the switch of the trial that is under way. Without one, woven code behaves as the original. */
function attach() {
  detach();
  try {
    const bytes = new Uint8Array(readFileSync(`${settings.Home}/switch`));
    const words = new Uint32Array(bytes.buffer, 0, HEADER_WORDS);
    log = openSync(`${settings.Home}/hits`, 'a');
    modes = bytes.subarray(4 * HEADER_WORDS, 4 * HEADER_WORDS + words[MUTANTS]);
    logged = new Uint8Array(modes.length);
    times = new Float64Array(modes.length);
    recording = words[RECORDING] !== 0;
    crashInTest = words[CRASH_IN_TEST] !== 0;
  } catch {
    detach();
  }
}

function detach() {
  if (log >= 0) closeSync(log);
  [modes, log, recording, crashInTest] = [new Uint8Array(0), -1, false, false];
}

/** @returns {never} */
function crash() {
  writeSync(2, 'naysay: forced crash, to see the tests go red\n');
  return exit(CRASH_STATUS);
}

/** @param {number} mutant */
function live(mutant) {
  return modes[mutant] > 0;
}

/**
 * Records that the mutant's edit would make a difference now, and says whether to make it.
 * @param {number} mutant
 */
function fire(mutant) {
  const mode = modes[mutant];
  if (!mode) return false;
  if (logged[mutant] < (mode === WATCH ? 1 : MAX_HITS)) {
    logged[mutant]++;
    writeSync(log, `${mutant}\n`);
  } else if (times !== null && now() - times[mutant] > 1) {
    // Keep logging, once a millisecond at most: this may be a child server that later tests use too.
    times[mutant] = now();
    writeSync(log, `${mutant}\n`);
  }
  if (mode === CRASH) crash();
  return mode === ON;
}

/** @param {string} entry */
function report(entry) {
  if (!recording || reported.has(entry)) return;
  reported.add(entry);
  const file = openSync(settings.Loaded, 'a');
  writeSync(file, `${entry}\n`);
  closeSync(file);
}

/**
 * Is called as each woven file starts.
 * @param {number} file
 * @param {boolean} permanent whether Node holds the module in a cache that nothing can clear
 */
function loaded(file, permanent) {
  seen.woven = true;
  seen.permanent ||= permanent;
  fire(settings.Marker);
  report(`woven ${file}`);
  if (crashInTest) crash();
}

/**
 * Is called by build output that was made without the weave.
 * @param {number} file
 */
function stale(file) {
  report(`stale ${file}`);
}

/**
 * Adds text to the trial's log, from any of its processes.
 * @param {string} text
 */
function write(text) {
  if (log >= 0) writeSync(log, `${text}\n`);
}

/** Is called as a test begins or ends, so that each test logs its own hits. */
function testBoundary() {
  if (crashInTest) crash();
  logged.fill(0);
  times = null;
}

attach();

/** @type {(fire: (mutant: number) => boolean, live: (mutant: number) => boolean) => object} */
const expressions = require(`${__dirname}/expressions.cjs`);

module.exports = { ...expressions(fire, live), fire, live, loaded, stale, naysay: { attach, detach, testBoundary, seen, write, isRecording: () => recording } };
