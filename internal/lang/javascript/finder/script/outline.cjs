// Divides files into units for the cache. The keys of the answer are the fields of the Go type hosted.Outline.
// In a source, each outermost function with a block is a unit. A test file is one as a whole,
// and so is a component, since its compiler reads all of it to decide what each part does.
"use strict";

const { digest } = require("./fingerprint.cjs");
const n = require("./nodes.cjs");
const { Unreadable, parse } = require("./parse.cjs");
const { Source } = require("./source.cjs");
const { ID } = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Parser } from "./parse.cjs" */

const PLACES = new Set(["start", "end", "loc", "extra", "comments", "errors"]);
// Runners and compilers read these comments.
const PRAGMA = /@(vitest|jest|jsx|ts-|flow|module-tag)|<reference/;

/** Unlike a fingerprint, this tells apart any two trees. @param {t.Node} node @param {Set<unknown>} [without] */
const exact = (node, without) =>
  digest(JSON.stringify(node, (key, value) => (PLACES.has(key) || without?.has(value) ? undefined : plain(value))));

/** JSON has no big or infinite numbers. @param {unknown} value */
const plain = (value) => (typeof value === "bigint" || typeof value === "number" ? String(value) : value);

/** @param {t.Node} node @returns {node is t.Function & {body: t.BlockStatement}} */
const hasBlock = (node) => n.isFunction(node) && "body" in node && node.body.type === "BlockStatement";

/** @param {Source} source @param {t.Function & {body: t.BlockStatement}} fn */
function probe(source, fn) {
  // Older compilers want super() first.
  if (fn.type === "ClassMethod" && fn.kind === "constructor") return null;
  const last = fn.body.directives.at(-1);
  const at = source.onDisk(last ? n.end(last) : n.start(fn.body) + 1);
  return { Start: at, End: at, Before: `${last ? ";" : ""}_naysay().fire(${ID});` };
}

/** @param {Source} source @param {t.File} file @param {boolean} isTest */
function outlineOf(source, file, isTest) {
  if (source.scripts) return { Rest: digest(source.whole), Functions: [] };
  const found = isTest ? [] : n.walk(file.program, n.isFunction).filter(hasBlock);
  const functions = found.sort((a, b) => n.start(a) - n.start(b));
  const pragmas = (file.comments ?? []).map((comment) => comment.value).filter((text) => PRAGMA.test(text));
  return {
    Rest: digest(exact(file.program, new Set(functions.map((fn) => fn.body))) + JSON.stringify(pragmas)),
    // Numbers will do as names, since a function that is added, removed or moved changes the rest.
    Functions: functions.map((fn, i) => ({
      Name: `function ${i}`,
      Digest: exact(fn),
      Start: source.onDisk(n.start(fn.body)),
      End: source.onDisk(n.end(fn)),
      Probe: probe(source, fn),
    })),
  };
}

/**
 * Returns the outline of each file that parses, by path.
 * @param {Parser} parser @param {{Path: string, Bytes: string | null, IsTest: boolean}[]} texts
 */
function outline(parser, texts) {
  /** @type {Record<string, object>} */
  const all = {};
  for (const { Path, Bytes, IsTest } of texts) {
    const source = new Source(Path, Buffer.from(Bytes ?? "", "base64"));
    try {
      all[Path] = outlineOf(source, parse(parser, Path, source), IsTest);
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof RangeError)) throw error;
    }
  }
  return all;
}

module.exports = { outline };
