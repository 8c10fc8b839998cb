// Picks the syntax of a file, and parses it.
"use strict";

const { extname } = require("node:path");

/** @import { ParserOptions, ParserPlugin } from "@babel/parser" */
/** @import { Source } from "./source.cjs" */
/** @typedef {typeof import("@babel/parser")} Parser */

class Unreadable extends Error {
  /** @param {string} message @param {number} at */
  constructor(message, at) {
    super(message);
    this.at = at;
  }
}

/** @type {ParserPlugin[]} */
const EVERYWHERE = ["decoratorAutoAccessors", "explicitResourceManagement", "deprecatedImportAssert", "exportDefaultFrom"];
// Both are tried, since neither plugin reads both a parameter's decorator and a decorator after `export`.
/** @type {ParserPlugin[]} */
const DECORATORS = ["decorators-legacy", "decorators"];

/** @param {string} path */
const isTypeScript = (path) => /^\.([cm]?ts|tsx)$/.test(extname(path));

/** Lists the ways to read a file, the likeliest first. @param {string} path @returns {ParserOptions[]} */
function dialects(path) {
  const extension = extname(path);
  /** @type {ParserPlugin[][]} */
  const languages = isTypeScript(path)
    ? [extension === ".tsx" ? ["typescript", "jsx"] : ["typescript"]]
    : [["jsx"], ["jsx", "flow"]];
  const isModule = extension === ".mjs" || extension === ".mts";
  return languages.flatMap((language) =>
    DECORATORS.map((decorators) => ({
      sourceType: isModule ? "module" : "unambiguous",
      allowReturnOutsideFunction: !isModule,
      allowNewTargetOutsideFunction: !isModule,
      allowUndeclaredExports: true,
      attachComment: false,
      plugins: [...language, decorators, ...EVERYWHERE],
    })),
  );
}

/**
 * Parses a file in each dialect until one works. If none does, it throws the error of the one that got furthest.
 * @param {Parser} parser @param {string} path @param {Source} source
 */
function parse(parser, path, source) {
  let furthest = new Unreadable("", -1);
  for (const options of dialects(path)) {
    try {
      return parser.parse(source.text, options);
    } catch (error) {
      if (error instanceof RangeError) throw new Unreadable("the code nests too deeply to parse", 0);
      if (!(error instanceof SyntaxError && "pos" in error)) throw error;
      const at = Number(error.pos);
      const stray = /^[\udc80-\udcff]/u.test(source.text.slice(at, at + 1));
      const message = stray ? "a byte that is not UTF-8" : error.message.replace(/\.? \(\d+:\d+\)$/, "");
      if (at > furthest.at) furthest = new Unreadable(message, at);
    }
  }
  // A NUL byte is valid inside a string, so it is blamed only once parsing has failed.
  throw source.bytes.includes(0) ? new Unreadable("the file has NUL bytes, so it is UTF-16 or not text", 0) : furthest;
}

module.exports = { Unreadable, isTypeScript, parse };
