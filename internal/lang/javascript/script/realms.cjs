// Lets woven code reach the switch when it is evaluated away from its module: a file's
// text in a vm context, which has no `process`, or a function's text in a Worker, a
// child process or `new Function`, where the module's own `_naysay` is not in scope.
'use strict';

const vm = require('node:vm');
const { intercept } = require('./intercept.cjs');
const { noteAll } = require('./reads.cjs');
const settings = require('./settings.cjs');
const theSwitch = require('./switch.cjs');

const { defineProperty, getPrototypeOf } = Reflect;
const { isContext, Script } = vm;

/** The header of a woven file calls _naysayRequire with the path of its project's switch. */
const GLOBALS = { _naysay: () => theSwitch, _naysayRequire: (/** @type {string} */ path) => require(path) };

/** Matches the name by which woven code asks for the switch. A bundler may have changed it. */
const PROBE = /_naysay[\w$]*(?=\(\)\.)|(?<![\w$.])[\w$]+(?=\(\)\.fire\(\d)/;

/**
 * Makes a function's text work in any Node process, even one that was started without the preload.
 * Where it is evaluated outside Node, or only searched, the plain edit gives the verdict.
 * @param {string} text
 */
function selfContained(text) {
  const [name] = PROBE.exec(text) ?? [];
  if (!name) return text;
  noteAll();
  // The replacement starts with a name, since a bracket could continue the line before.
  const call = new RegExp(`(?<![\\w$.])${name.replaceAll('$', '\\$')}\\(\\)(?=\\.)`, 'g');
  return text.replace(call, () => `Object(typeof _naysay === "function" ? _naysay() : ${settings.Switch})`);
}

/**
 * @param {object} global
 * @param {Function} anyFunction one that was made in that realm
 */
function prepareRealm(global, anyFunction) {
  for (const [name, value] of Object.entries(GLOBALS)) defineProperty(global, name, { value, writable: true, configurable: true });
  intercept(getPrototypeOf(anyFunction), 'toString', (args, proceed) => selfContained(proceed(args)));
}

function install() {
  prepareRealm(globalThis, install);
  const prepared = new WeakSet();
  /** @param {any} context */
  function prepareOnce(context) {
    if (Object(context) === context && isContext(context) && !prepared.has(context)) {
      prepared.add(context);
      prepareRealm(context, new Script('() => {}').runInContext(context));
    }
    return context;
  }
  intercept(vm, 'createContext', (args, proceed) => prepareOnce(proceed(args)));
  // runInNewContext makes its context without the exported function, and then calls this.
  intercept(Script.prototype, 'runInContext', ([context, ...rest], proceed) => proceed([prepareOnce(context), ...rest]));
}

module.exports = { install };
