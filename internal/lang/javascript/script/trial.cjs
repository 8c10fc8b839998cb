// What the runners share: reading a trial's request, and writing its journal. The journal has a JSON array
// on each line, written unbuffered so that it survives a kill.
'use strict';

const { closeSync, openSync, readFileSync, writeSync } = require('node:fs');
const { relative } = require('node:path');
const { performance } = require('node:perf_hooks');
const { stripVTControlCharacters } = require('node:util');
const settings = require('./settings.cjs');
const { naysay: theSwitch } = require('./switch.cjs');

/**
 * The Go type request.
 * @typedef {object} Request
 * @property {string} Journal
 * @property {string[]} Files
 * @property {string[]} Names
 * @property {string[] | null} Tests
 * @property {string[]} Without
 * @property {string} Skip
 * @property {boolean} FailFast
 * @property {boolean} Whole
 * @property {boolean} Cold
 * @property {boolean} Fresh
 * @property {string[]} Edited
 * @property {Record<string, string>} Env
 */

const FRAMES_SHOWN = 6;
const LONGEST_MESSAGE = 2000;

const now = performance.now.bind(performance);
const { parse, stringify } = JSON;
const folder = process.cwd();

class Trial {
  constructor() {
    /** @type {Request} */
    this.request = parse(readFileSync(settings.Request, 'utf8'));
    this.journal = openSync(this.request.Journal, 'a');
    this.wanted = this.request.Tests && new Set(this.request.Tests);
    this.without = new Set(this.request.Without);
    const [, caseless, pattern] = /^(\(\?i\))?([^]*)$/.exec(this.request.Skip) ?? [];
    this.skip = pattern ? new RegExp(pattern, caseless ? 'i' : '') : null;
    /** @type {Map<string, number>} */
    this.names = new Map();
    /** @type {Map<string, number>} */
    this.started = new Map();
  }

  /** Is called in the process that runs the tests, before it loads any of them. */
  attach() {
    theSwitch.attach();
    this.note('attached');
    return this;
  }

  close() {
    closeSync(this.journal);
    this.journal = -1;
  }

  /** @param {unknown[]} entry */
  note(...entry) {
    if (this.journal >= 0) writeSync(this.journal, `${stringify(entry)}\n`);
  }

  /**
   * Returns a name that no earlier test of the file has.
   * @param {string} file
   * @param {string[]} titles
   */
  name(file, titles) {
    const name = [...(this.request.Whole ? [relative(folder, file)] : []), ...titles].join(' > ').toWellFormed();
    const count = (this.names.get(name) ?? 0) + 1;
    this.names.set(name, count);
    return count === 1 ? name : `${name} #${count}`;
  }

  /**
   * Says whether a test is left out of every trial.
   * @param {string} name
   * @param {string} title the last part of the name, which --skip may match as well
   */
  leavesOut(name, title) {
    const { Whole, Names } = this.request;
    const other = Whole ? name.slice(name.indexOf(' > ') + 3) : `${Names[0]} > ${name}`;
    return this.without.has(name) || [name, other, title].some((text) => this.skip?.test(text));
  }

  /**
   * @param {string} name
   * @param {string} title
   */
  wants(name, title) {
    return !this.leavesOut(name, title) && (this.wanted?.has(name) ?? true);
  }

  /** @param {string} name */
  begin(name) {
    theSwitch.testBoundary();
    this.note('begin', name);
    this.started.set(name, now());
  }

  /**
   * @param {string} name
   * @param {'passed' | 'failed' | 'skipped'} result
   */
  end(name, result) {
    const started = this.started.get(name);
    if (started === undefined) return;
    this.started.delete(name);
    this.note('end', name, result, (now() - started) / 1000);
    theSwitch.testBoundary();
  }

  /**
   * @param {string} name is empty for a failure outside any test
   * @param {unknown} error
   * @param {string} [hook] names the hook that failed, if one did
   * @param {string[]} [affected] the tests or the file to leave out, so that it does not fail again
   */
  fail(name, error, hook, affected = []) {
    const [assertion, text, place] = describe(error, this.request.Files);
    this.note('fail', name, assertion, hook ? `${text}\n    in ${hook.toWellFormed()}` : text, place, name ? '' : (affected[0] ?? ''));
    for (const other of affected.slice(name ? 0 : 1)) this.note('fail', '', assertion, '', '', other);
  }
}

/**
 * Returns whether a failure is an assertion's, a short description of it, and its place in the tests.
 * @param {any} error
 * @param {string[]} files of the tests
 * @returns {[boolean, string, string]}
 */
function describe(error, files) {
  try {
    const kind = String(error?.name ?? 'Error');
    const mirror = `${settings.Mirror}/`;
    const stack = String(error?.stack ?? '')
      .split('\n')
      .filter((line) => /^\s+at /.test(line));
    const frames = stack
      .filter((line) => line.includes(mirror) && !line.includes('/node_modules/'))
      .map((line) => line.replace(`file://${mirror}`, '').replace(mirror, ''));
    const message = `${kind}: ${String(error?.message ?? error)}${error?.diff ? `\n${error.diff}` : ''}`;
    const text = [stripVTControlCharacters(message).slice(0, LONGEST_MESSAGE), ...frames.slice(0, FRAMES_SHOWN)].join('\n');
    // A plain Error thrown from a test file counts as an assertion. supertest's errors look like that too.
    const verdict = kind === 'Error' && files.some((file) => stack[0]?.includes(`${file}:`));
    const assertion = verdict || /Assert|TestingLibrary/.test(kind) || error?.matcherResult !== undefined || /^Error: (expect\(|Snapshot |promise (resolved|rejected))/.test(text);
    return [assertion, text.toWellFormed(), frames.length > 0 ? `${frames.at(-1)?.trim()} ${kind}` : ''];
  } catch {
    // A mutant may have broken the error in any way.
    return [false, 'an error that cannot be shown', ''];
  }
}

module.exports = { Trial };
