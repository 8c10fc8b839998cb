// Finds what tests leave behind in a process that will be reused, such as timers and patched globals, and
// undoes what it can.
'use strict';

const { syncBuiltinESMExports } = require('node:module');
const { setTimeout: sleep, setImmediate: turn } = require('node:timers/promises');

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const activeResources = process.getActiveResourcesInfo.bind(process);
const memoryInUse = process.memoryUsage.rss;

/** A process is not reused once it has grown by this many bytes since its first trial. */
const MAX_GROWTH = 400 << 20;
let leastMemory = Infinity;

/** Returns the timers, sockets and children that keep the process alive. */
const resources = () => activeResources().filter((kind) => !/^(Pipe|TTY)Wrap$/.test(kind));

/**
 * Says whether a run left a timer, socket or child open, or the process has grown too much.
 * @param {string[]} before
 */
async function hasLeaked(before) {
  leastMemory = Math.min(leastMemory, memoryInUse());
  // A socket takes a moment to close.
  for (const pause of [0, 0, 1, 4, 10]) {
    if (resources().length <= before.length) return memoryInUse() > leastMemory + MAX_GROWTH;
    await (pause ? sleep(pause) : turn());
  }
  return true;
}

/** @type {object[] | undefined} */
let shared;

/** Returns the objects that all modules share, and that tests are known to patch. */
function sharedObjects() {
  const modules = ['child_process', 'crypto', 'dns', 'fs', 'fs/promises', 'http', 'https', 'net', 'os', 'path', 'timers', 'tls', 'util'];
  const classes = [Object, Function, Array, String, Number, Boolean, BigInt, Symbol, RegExp, Date, Error, Promise, Map, Set, Uint8Array, Buffer, URL];
  shared ??= [
    ...[globalThis, process, process.stdout, process.stderr, JSON, Math, Reflect, Intl, performance, crypto],
    ...classes.flatMap((type) => [type, type.prototype]),
    ...modules.map((name) => require(`node:${name}`)),
  ];
  const expectations = Reflect.get(globalThis, Symbol.for('$$jest-matchers-object'));
  return [...shared, console, ...(expectations ? [expectations.customEqualityTesters] : [])];
}

/** Streams and the process keep internal state under such names, which must not be restored. @param {string | symbol} key */
const isBookkeeping = (key) => /^(_[a-z]|Symbol\(k[A-Z]|Symbol\((last|shape|after)|stdin$|exitCode$)/.test(String(key));

/** @param {object} object */
function propertiesOf(object) {
  const keys = ownKeys(object).filter((key) => object === globalThis || !isBookkeeping(key));
  return new Map(keys.map((key) => [key, getOwnPropertyDescriptor(object, key)]));
}

/**
 * @param {PropertyDescriptor | undefined} a
 * @param {PropertyDescriptor | undefined} b
 */
const same = (a, b) => !a === !b && Object.is(a?.value, b?.value) && a?.get === b?.get && a?.set === b?.set && a?.writable === b?.writable;

/** @returns {[string | symbol, any][]} */
const processListeners = () => process.eventNames().flatMap((event) => process.rawListeners(event).map((each) => /** @type {[string | symbol, any]} */ ([event, each])));

/** The state of the shared objects at one moment. */
class Snapshot {
  objects = new Map(sharedObjects().map((object) => [object, propertiesOf(object)]));
  listeners = new Set(processListeners().map(([, each]) => each));
  folder = process.cwd();

  /** Lists what differs now. */
  *changes() {
    for (const [object, then] of this.objects) {
      const now = propertiesOf(object);
      for (const [key, was] of then) if (!same(was, now.get(key))) yield { object, key, was, is: now.get(key) };
      for (const [key, is] of now) if (!then.has(key)) yield { object, key, was: undefined, is };
    }
  }

  /**
   * Makes the changes since a later snapshot part of this one, so that restore keeps them.
   * @param {Snapshot} later
   */
  adopt(later) {
    for (const { object, key, is } of later.changes()) this.objects.get(object)?.set(key, is);
    for (const [, each] of processListeners()) if (!later.listeners.has(each)) this.listeners.add(each);
  }

  /** Puts everything back, and says whether it could. */
  restore() {
    const changes = [...this.changes()];
    const failures = changes.filter(({ object, key, was }) => !(was ? defineProperty(object, key, was) : deleteProperty(object, key)));
    if (changes.some(({ object }) => object !== globalThis)) syncBuiltinESMExports();
    for (const [event, each] of processListeners()) if (!this.listeners.has(each)) process.off(event, each);
    process.chdir(this.folder);
    return failures.length === 0;
  }
}

module.exports = { Snapshot, hasLeaked, resources };
