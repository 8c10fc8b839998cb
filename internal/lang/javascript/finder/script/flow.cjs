// Drops calls, assignments and results, and swaps the jumps of loops.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const { isEndless, isUnimportant, controlsLoop } = require("./unimportant.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

/** @type {[RegExp, string][]} */
const ZEROS = [
  [/^boolean$|^\w+ is /, "false"],
  [/^number$/, "0"],
  [/^bigint$/, "0n"],
  [/^string$/, '""'],
  [/^(readonly )?[\w.]+\[\]$|^(Readonly)?Array<[^|]*>$/, "[]"],
];

// Operator flow.call, revision 1.
// Drops a call whose result nobody keeps. Left out: logging, metrics, super,
// timers that are cleared, close and their kin.
//
// Operator flow.assign, revision 1.
// Drops an assignment to a property, or to a variable that has a value already.
// The first assignments in a constructor stay.
/** @param {Sites} sites */
function find(sites) {
  const m = sites.module;
  for (const stmt of m.all("ExpressionStatement", "BreakStatement", "ContinueStatement")) {
    const fn = m.function(stmt);
    if (!fn || sites.refusals.has(stmt) || sites.skipped.has(stmt) || isUnimportant(sites, stmt)) continue;
    if (stmt.type !== "ExpressionStatement") {
      swapJump(sites, stmt);
    } else if (!controlsLoop(m, stmt)) {
      const value = n.core(stmt.expression);
      if (n.isCall(value) && value.callee.type !== "Super" && !CATALOG["flow.cleanups"].has(n.lastName(value)))
        sites.drop("flow.call", stmt);
      if (value?.type === "AssignmentExpression" && hasValue(m, fn, value)) sites.drop("flow.assign", stmt);
    }
  }
  for (const fn of m.functions) for (const value of m.results(fn)) zero(sites, fn, value);
}

/**
 * Whether the target already has a value before this assignment. If not, dropping it would only leave undefined.
 * @param {Module} m @param {t.Function} fn @param {t.AssignmentExpression} node
 */
function hasValue(m, fn, node) {
  const target = n.dotted(node.left);
  if (node.operator !== "=") return true;
  const id = m.binding(node.left);
  const declared = id && m.parent(id);
  const isBlank = declared?.type === "VariableDeclarator" && !declared.init && m.function(declared) === fn;
  const constructs = ("kind" in fn && fn.kind === "constructor") || /^[A-Z]/.test(m.nameOf(fn));
  if (!isBlank && !(constructs && /^this\.[^.]+$/.test(target))) return true;
  return n.steps(fn.body).some((stmt) => {
    const earlier = n.end(stmt) <= n.start(node) ? n.valueOf(stmt) : undefined;
    return earlier?.type === "AssignmentExpression" && n.dotted(earlier.left) === target;
  });
}

// Operator flow.branch, revision 1.
// Swaps break and continue. Left out: a break that leaves a switch, a continue
// that ends its loop's body, and a way out of "while (true)".
/** @param {Sites} sites @param {t.BreakStatement | t.ContinueStatement} stmt */
function swapJump(sites, stmt) {
  const m = sites.module;
  const { label } = stmt;
  const target = m.above(stmt, (p) =>
    label ? p.type === "LabeledStatement" && p.label.name === label.name : n.isLoop(p) || p.type === "SwitchStatement",
  );
  const loop = target.type === "LabeledStatement" ? target.body : target;
  if (!n.isLoop(loop)) return;
  const breaks = stmt.type === "BreakStatement";
  const isLast = m.successor(stmt) === loop;
  if (breaks ? isEndless(loop) : isLast) return;
  const other = `${breaks ? "continue" : "break"}${label ? ` ${label.name}` : ""};`;
  sites.add("flow.branch", stmt, other, [weave.around(m, [n.start(stmt), n.end(stmt)], `{ if (${weave.FIRE}) ${other} `, " }")]);
}

// Operator flow.zero, revision 1.
// Returns undefined in place of a result, which is not evaluated; or false, 0
// or an empty value, where the function is declared to return such a type.
/** @param {Sites} sites @param {t.Function} fn @param {t.Node} value */
function zero(sites, fn, value) {
  const m = sites.module;
  const isBody = value === fn.body;
  // Skip the body of an anonymous arrow function: its caller often ignores the result, so the mutant would be
  // equivalent.
  if (isBody && !m.nameOf(fn)) return;
  if (
    sites.refusals.has(isBody ? value : m.parent(value)) ||
    sites.isForced(value, false) ||
    n.isEmpty(value) ||
    isUnimportant(sites, value)
  )
    return;
  const declared = fn.returnType ? m.flat(fn.returnType).replace(/^:\s*/, "") : "";
  const type = fn.async ? declared.replace(/^Promise<(.*)>$/, "$1") : declared;
  if (/^(void|never|undefined)$/.test(type)) return;
  const isTruth =
    n.isBoolean(value, true) || n.isComparison(value) || (value.type === "UnaryExpression" && value.operator === "!");
  const text = isTruth ? "false" : (ZEROS.find(([form]) => form.test(type))?.[1] ?? "undefined");
  const isKnown = value.type === "Identifier" && m.binding(value) && text !== "[]";
  const woven = isKnown ? weave.through(m, value, "swap", text) : weave.either(m, value, text);
  sites.add("flow.zero", value, m.typed && text === "undefined" ? "undefined as never" : text, woven);
}

module.exports = { find };
