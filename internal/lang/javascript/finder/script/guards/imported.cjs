// Reads the files that the searched files import, but that are not among the project's sources. Build output is such a
// case: when a file in dist is named for mutation, its guards are defined in other files there.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const n = require("../nodes.cjs");

/** @import { Module } from "../module.cjs" */

// Two steps reach a definition through an index file, or a check that a middleware calls.
const STEPS = 2;
const ENDINGS = ["", ".js", ".ts", "/index.js", "/index.ts"];
// An import that enters such a folder leads to a copy of the sources, or to another project.
const FOREIGN = /^(node_modules|dist(-\w+)?|build|out)$/;

/**
 * @param {Module[]} searched @param {Iterable<string>} listed the paths that have been read already
 * @param {(file: string) => Module | undefined} read
 */
function importedBy(searched, listed, read) {
  const seen = new Set(Array.from(listed, (file) => path.resolve(file)));
  const isNew = (/** @type {string} */ file) => !seen.has(path.resolve(file)) && !!seen.add(path.resolve(file));
  const found = [];
  for (let step = 0, last = searched; step < STEPS; step++) {
    last = last
      .flatMap(filesOf)
      .filter(isNew)
      .flatMap((file) => read(file) ?? []);
    found.push(...last);
  }
  return found;
}

/** Returns the files that m imports by a relative path. @param {Module} m */
function filesOf(m) {
  return m.nodes.flatMap((node) => {
    const isRequire = n.isCall(node) && n.dotted(node.callee) === "require";
    const from = n.string(isRequire ? node.arguments[0] : "source" in node ? node.source : undefined);
    if (!/^\.\.?\//.test(from) || from.split("/").some((part) => FOREIGN.test(part))) return [];
    return ENDINGS.map((ending) => path.join(path.dirname(m.path), from + ending)).find(isScript) ?? [];
  });
}

/** @param {string} file */
function isScript(file) {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return /\.[cm]?[jt]sx?$/.test(file) && fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

module.exports = { importedBy };
