// Finds the calls that make a value safe.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { HARMFUL } = require("./conditions.cjs");
const secrets = require("./secrets.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

// What a replace puts in: an entity, the percent code of a delimiter, or a backslash before a quote or before what it found.
const ESCAPED = /^(&(lt|gt|quot|apos|#x?\w+);|%(0A|0D|22|27|3C|3E)|(\$1)?\\(\$[&12]|["'`$]|u003[CcEe])|'\\''|\\\\)$/;
// What it looks for: a class with < in it, or everything but letters and the like.
const MARKUP = /^\(?\[[^^\]]*<[^\]]*\]\)?$/;
const ALL_BUT = /^\[\^[^\]]*(a-z|\\w)[^\]]*\]\+?$/i;
// Control characters, or line breaks alone, at the start of a class.
const CONTROLS = /^\^?\[(\\(x00|u0000|0)-\\(x|u00)(1f|20|08)|(\\[rnt]){2,3}\])/i;
// Without its quotes, any text would break the code that it is put into.
const ONLY_QUOTES = `(quote:any) => (value:any) => typeof value === "string" ? '"' + value + '"' : quote(value)`;

// Operator refusal.sanitiser, revision 1.
// Passes a value on unchanged where it was escaped or cleaned: escapeHtml(x),
// DOMPurify.sanitize(x), path.basename(x) in a path that is being built, or a
// replace that takes out ".." or "<". Math.min(amount, MAX) becomes amount. Also
// keeps a header or a password that was deleted, masked or left out.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const call of m.calls) {
    const [value] = call.arguments;
    const name = n.lastName(call);
    const owner = n.receiver(call);
    if (!value) {
      if (CATALOG["sanitiser.links"].has(name) && owner && g.definitions.library(m, owner) && g.isFree(call))
        g.unlink("refusal.sanitiser", call);
    } else if (/^replace(All)?$/.test(name)) {
      if (cleans(g, call) && g.isFree(call)) g.unlink("refusal.sanitiser", call);
    } else if (name === "map" && n.dotted(value) && CATALOG["sanitiser.names"].has(n.lastName(value))) {
      if (g.isFree(call)) g.replace("refusal.sanitiser", value, m.typed ? "(same: unknown) => same" : "(same) => same");
    } else if (/^(slice|substring|substr)$/.test(name)) {
      if (cutsToLimit(call) && !g.isView && g.isFree(call)) g.unlink("refusal.sanitiser", call);
    } else if (quotesForCode(m, call)) {
      if (g.isFree(call)) g.adapt("refusal.sanitiser", call.callee, ONLY_QUOTES);
    } else {
      passOn(g, call, sanitises(g, call) ? value : clamped(call));
    }
  }
  secrets.find(g);
}

/** Puts one of a call's arguments in its place. @param {Guards} g @param {n.Call} call @param {n.Maybe} value */
function passOn(g, call, value) {
  const m = g.module;
  if (!value || n.isLiteral(value) || n.isFunction(value) || value.type === "SpreadElement") return;
  const isUsed = m.parent(m.whole(call)).type !== "ExpressionStatement";
  const code = n.dotted(value) || n.isCall(value) ? m.flat(value) : `(${m.flat(value)})`;
  if (isUsed && m.fitsOneLine(value) && g.isFree(call)) g.replace("refusal.sanitiser", call, code);
}

/** @param {Guards} g @param {n.Call} call */
function sanitises(g, call) {
  const m = g.module;
  const [name, full] = [n.lastName(call), m.fullName(call.callee)];
  if (CATALOG["sanitiser.path_functions"].has(full)) {
    // basename also serves to show a file's name, which guards nothing.
    const holder = m.parent(call);
    const uses = holder.type === "VariableDeclarator" && holder.id.type === "Identifier" ? m.uses(holder.id) : [call];
    const isJoined = (/** @type {t.Node} */ use) => {
      const outer = m.parent(use);
      return n.isCall(outer) && /^(join|resolve)$/.test(n.lastName(outer)) && outer.arguments[0] !== use;
    };
    return (
      call.arguments.length === 1 &&
      (uses.some(isJoined) || n.namesIn(call).some((each) => /^(req|request|ctx|originalname)$/.test(each)))
    );
  }
  // Picking fields keeps a request from setting the others, or an answer from showing a user's.
  if (name === "pick" && call.arguments.length > 1) return /(^|\.)(body|user)$/.test(n.dotted(call.arguments[0]));
  const fn = m.function(call);
  // A sanitiser's call of itself, or of another as its whole work, would repeat the sites at its callers.
  if (fn && CATALOG["sanitiser.names"].has(m.nameOf(fn))) return false;
  if (CATALOG["sanitiser.functions"].has(full) || encodesPart(m, call)) return true;
  // A database's escape also adds the quotes, so every query would fail without it.
  if (CATALOG["sanitiser.databases"].ends(n.lastName(n.receiver(call)))) return false;
  // The global escape only encodes bytes.
  return CATALOG["sanitiser.names"].has(name) && (name !== "escape" || !!n.receiver(call) || !!m.binding(call.callee));
}

/** Whether call encodes a value that is put into a longer text, such as a URL. @param {Module} m @param {n.Call} call */
function encodesPart(m, call) {
  const holder = m.parent(call);
  return CATALOG["sanitiser.encoders"].has(n.dotted(call.callee)) && /^(TemplateLiteral|BinaryExpression)$/.test(holder.type);
}

/** Whether call is a JSON.stringify that puts a value into generated code, as an argument, an index or a variable's value. @param {Module} m @param {n.Call} call */
function quotesForCode(m, call) {
  if (n.dotted(call.callee) !== "JSON.stringify" || call.arguments.length !== 1) return false;
  const holder = m.parent(call);
  if (!/^(TemplateLiteral|BinaryExpression|ArrayExpression)$/.test(holder.type)) return false;
  const texts = n
    .walk(holder)
    .filter((part) => /^(TemplateElement|StringLiteral)$/.test(part.type) && n.end(part) <= n.start(call));
  const last = texts.sort((a, b) => n.start(a) - n.start(b)).at(-1);
  return /(\w[([]|\(\w+, ?|\w = )$/.test(last?.type === "TemplateElement" ? last.value.raw : n.string(last));
}

/** Whether a replace escapes, masks or takes out what could do harm. @param {Guards} g @param {n.Call} call */
function cleans(g, call) {
  const [given, other] = call.arguments;
  if (!other) return false;
  const pattern = g.definitions.resolve(g.module, given).node;
  const source = pattern.type === "RegExpLiteral" ? pattern.pattern : n.string(pattern).replaceAll(".", "\\.");
  if (ESCAPED.test(n.string(other)) || secrets.isMask(other) || MARKUP.test(source)) return true;
  if (n.dotted(other) && CATALOG["sanitiser.names"].has(n.lastName(other))) return true;
  if (n.dotted(given) && CATALOG["verdict.bad_words"].within(n.lastName(given))) return true;
  return (
    other.type === "StringLiteral" &&
    /^[_ ]?$/.test(other.value) &&
    (HARMFUL.test(source) || CONTROLS.test(source) || ALL_BUT.test(source))
  );
}

/** Whether call is like text.slice(0, MAX_LENGTH). A limit that is no constant is more often the size of a page. @param {n.Call} call */
function cutsToLimit(call) {
  const limit = n.lastName(call.arguments[1]);
  return n.number(call.arguments[0]) === 0 && /^[A-Z_]+$/.test(limit) && CATALOG["skip.limits"].within(limit);
}

/** Returns the amount that Math.min(amount, MAX) holds to a limit. @param {n.Call} call */
function clamped(call) {
  if (n.dotted(call.callee) !== "Math.min" || call.arguments.length !== 2) return undefined;
  const isNamed = (/** @type {t.Node} */ node) => !!n.dotted(node) && CATALOG["skip.limits"].within(n.lastName(node));
  const isAskedFor = (/** @type {t.Node} */ node) => n.namesIn(node).some((name) => /^(query|body|params|limit)$/.test(name));
  const [a, b] = call.arguments;
  const holds = (/** @type {t.Node} */ amount, /** @type {t.Node} */ limit) =>
    !n.isLiteral(amount) &&
    !n.isSize(amount) &&
    (n.isLiteral(limit) ? isAskedFor(amount) : isNamed(limit) && (!isNamed(amount) || isAskedFor(amount)));
  return holds(a, b) ? a : holds(b, a) ? b : undefined;
}

module.exports = { find };
