// Records which files the tests may read as text, rather than load as code. Turning a woven mutant on
// changes no text, so mutants in those files are also tried as plain edits. Recording too many only costs
// time.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const { basename, resolve, sep } = require('node:path');
const { intercept } = require('./intercept.cjs');
const { inMirror, pathOf, within } = require('./redirect.cjs');
const settings = require('./settings.cjs');
const { naysay: theSwitch } = require('./switch.cjs');

/** A stack frame in one of these files is loading a module. */
const LOADER = /^node:internal\/modules\/|\/node_modules\/(jest-runtime|vite-node|vite\/dist\/node\/module-runner)/;
/** These packages read sources and start processes for their own ends, unless the project's code has called them. */
const TOOL = /\/node_modules\/(@?jest[^/]*|ts-jest|@?vitest|vite|tsx|ts-node|esbuild|naysay\/(vitest|jest)[^/]*)(\/|$)/;
const FRAMES = 40;

const { Error } = globalThis;
const { stringify } = JSON;
const cwd = process.cwd.bind(process);

/** @param {string} path */
const note = (path) => theSwitch.write(stringify(['text', path]));

/** Returns the files of the calls under way, the innermost first. */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = FRAMES;
    Error.prepareStackTrace = (_, frames) => frames.map((frame) => (frame.getFileName() ?? '').replace(/^file:\/\//, ''));
    return [.../** @type {any} */ (new Error().stack)];
  } catch {
    return []; // the tests have frozen Error
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
}

/** @param {string} path */
const isOwn = (path) => within(settings.Mirror, path) && !path.includes(`${sep}node_modules${sep}`);

function isByTests() {
  const files = callers();
  const nearest = files.find((file) => LOADER.test(file) || isOwn(file));
  return nearest === undefined ? !files.some((file) => TOOL.test(file)) : isOwn(nearest);
}

/** Is called when the tests do something by which they could see any file. */
function noteAll() {
  if (theSwitch.isRecording()) note(settings.Mirror);
}

/** @param {unknown} given */
function noteFile(given) {
  const written = pathOf(inMirror(given));
  const path = written && resolve(written.startsWith(sep) ? sep : cwd(), written);
  if (isOwn(path) && isByTests()) note(path);
}

/**
 * Whether a child is a Node that will load this file, and so note its own reads.
 * @param {unknown} program
 * @param {any} env
 */
const isWatched = (program, env) => basename(String(program)) === 'node' && String((env ?? process.env).NODE_OPTIONS).includes(__dirname);

function install() {
  /** @type {(owner: object, name: string, look: (args: any[]) => void) => void} */
  const watch = (owner, name, look) =>
    intercept(owner, name, (args, proceed) => {
      if (theSwitch.isRecording()) look(args);
      return proceed(args);
    });
  for (const name of ['readFile', 'open', 'openAsBlob', 'createReadStream', 'copyFile', 'cp']) {
    for (const [owner, method] of /** @type {const} */ ([[fs, name], [fs, `${name}Sync`], [fs.promises, name]])) watch(owner, method, ([path]) => noteFile(path));
  }
  for (const name of ['spawn', 'exec', 'execFile', 'fork', 'spawnSync', 'execSync', 'execFileSync']) {
    watch(childProcess, name, ([program, ...rest]) => {
      if (!isWatched(name === 'fork' ? 'node' : program, rest.find((arg) => arg?.env)?.env) && isByTests()) noteAll();
    });
  }
}

module.exports = { install, noteAll };
