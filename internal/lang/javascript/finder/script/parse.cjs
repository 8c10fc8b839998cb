// Picks the syntax of a file, and parses it.
"use strict";

const { extname } = require("node:path");
const { only } = require("./component.cjs");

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

const TYPED = /^\.([cm]?ts|tsx)$/;

/** @param {string} path @param {Source} source */
const isTypeScript = (path, { scripts }) => scripts?.every(({ extension }) => TYPED.test(extension)) ?? TYPED.test(extname(path));

/** Lists the ways to read a file, the likeliest first. @param {string} extension @returns {ParserOptions[]} */
function dialects(extension) {
  /** @type {ParserPlugin[][]} */
  const languages = TYPED.test(extension)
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

/** Parses a file. The scripts of a component become one program. @param {Parser} parser @param {string} path @param {Source} source */
function parse(parser, path, source) {
  const { scripts, text } = source;
  if (!scripts) return parseAs(parser, dialects(extname(path)), text, source);
  const file = parser.parse(only(text, []), { sourceType: "module" });
  for (const script of scripts) {
    // To Svelte, one script in TypeScript makes the other so too.
    const extensions = new Set([script, ...scripts].map(({ extension }) => extension));
    // Each is parsed alone, since both may declare the same name.
    const { program, comments } = parseAs(parser, [...extensions].flatMap(dialects), only(text, [script]), source);
    file.program.body.push(...program.body);
    file.comments?.push(...(comments ?? []));
  }
  return file;
}

/**
 * Parses a text in each dialect until one works. If none does, it throws the error of the one that got furthest.
 * @param {Parser} parser @param {ParserOptions[]} ways @param {string} text @param {Source} source
 */
function parseAs(parser, ways, text, source) {
  let furthest = new Unreadable("", -1);
  for (const options of ways) {
    try {
      return parser.parse(text, options);
    } catch (error) {
      if (error instanceof RangeError) throw new Unreadable("the code nests too deeply to parse", 0);
      if (!(error instanceof SyntaxError && "pos" in error)) throw error;
      // A script that ends too soon is reported at its own end, and not after the markup.
      const at = source.scripts ? Math.min(Number(error.pos), text.trimEnd().length) : Number(error.pos);
      const stray = /^[\udc80-\udcff]/u.test(text.slice(at, at + 1));
      const message = stray ? "a byte that is not UTF-8" : error.message.replace(/\.? \(\d+:\d+\)$/, "");
      if (at > furthest.at) furthest = new Unreadable(message, at);
    }
  }
  // A NUL byte is valid inside a string, so it is blamed only once parsing has failed.
  throw source.bytes.includes(0) ? new Unreadable("the file has NUL bytes, so it is UTF-16 or not text", 0) : furthest;
}

module.exports = { Unreadable, isTypeScript, parse };
