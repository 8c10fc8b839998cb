// The lists of words and idioms in internal/lang/catalog, which come with the request.
"use strict";

/** @type {Map<string, string[]>} */
const known = new Map();

/** Splits a name in camel or snake case into lower-case words. @param {string} name */
function words(name) {
  let found = known.get(name);
  if (!found) {
    found = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
    known.set(name, found);
  }
  return found;
}

/** One list. `has` looks up a whole name; the other methods look up its words. */
class Entries {
  /** @param {string[]} entries */
  constructor(entries) {
    this.entries = new Set(entries.filter((entry) => entry[0] !== "/"));
    const patterns = entries.filter((entry) => entry[0] === "/").map((entry) => new RegExp(entry.slice(1, -1)));
    this.has = (/** @type {string} */ name) => this.entries.has(name) || patterns.some((pattern) => pattern.test(name));
  }

  /** @param {string[]} names */
  within(...names) {
    return names.some((name) => words(name).some((word) => this.entries.has(word)));
  }

  /** @param {string} name */
  begins(name) {
    return this.entries.has(words(name)[0]);
  }

  /** @param {string} name */
  ends(name) {
    return this.entries.has(words(name).at(-1) ?? "");
  }
}

/** This is empty until the request has been read, so look lists up inside functions. @type {Record<string, Entries>} */
const CATALOG = {};

module.exports = { CATALOG, Entries, words };
