// Builds woven forms: patches that put a mutant into the file behind a run-time switch. A patch wraps a range of the
// source in text before and after it, and adds no line. Several mutants may wrap the same range, in any order.
"use strict";

const n = require("./nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module, Span } from "./module.cjs" */
/** @typedef {{start: number, end: number, before: string, after: string, swap?: boolean}} Patch */

// ID stands for the mutant's number. FIRE records that the mutant fired, and is true if it is switched on.
const ID = "\0";
const FIRE = `_naysay().fire(${ID})`;

/**
 * Whether node starts a statement. If the line before has no semicolon, a bracket put here would continue it.
 * @param {Module} m @param {t.Node} node
 */
function opensStatement(m, node) {
  const stmt = m.statement(node);
  return stmt.type === "ExpressionStatement" && n.start(stmt) === n.start(node);
}

/**
 * Whether node ends a statement that has no semicolon, before a line that starts with a bracket or an operator. In
 * `a++` followed by `(b)`, wrapping a++ in parentheses would make the two lines one call.
 * @param {Module} m @param {t.Node} node
 */
function closesStatement(m, node) {
  const holder = m.above(node, (p) => n.isStatement(p) || /^Class\w*Property$/.test(p.type));
  return n.end(holder) === n.end(node) && /[([`+\-/*<]/.test(m.text[m.next(n.end(node))] ?? "");
}

/** @param {Module} m @param {Span} span @param {string} before @param {string} after @returns {Patch} */
function around(m, [start, end], before, after) {
  return { start, end, before: /[\w$]/.test(m.text[start - 1] ?? "") ? ` ${before}` : before, after };
}

/** @param {Module} m @param {t.Node} node @param {string} before @param {string} after */
function wrap(m, node, before, after) {
  const [open, close] = node.type === "SequenceExpression" ? "()" : ["", ""];
  const lead = before.startsWith("(") && opensStatement(m, node) ? "_naysay().group" : "";
  return [around(m, [n.start(node), n.end(node)], lead + before + open, close + after)];
}

/**
 * Passes node's value through a function of expressions.cjs, and keeps its type.
 * @param {Module} m @param {t.Node} node @param {string} helper @param {string[]} more
 */
function through(m, node, helper, ...more) {
  const plain = `_naysay().${helper}`;
  const callee =
    m.typed && !m.isTested(node) && !opensStatement(m, node)
      ? `(${plain} as <T>(id: number, value: T, more?: unknown) => T)`
      : plain;
  return wrap(m, node, `${callee}(${ID}, `, `${more.map((text) => `, ${text}`).join("")})`);
}

/** @param {Module} m @param {t.Node} node @param {boolean} value */
const force = (m, node, value) => (value ? through(m, node, "or") : through(m, node, "and", "false"));

/**
 * Evaluates the one-line code `other` in place of node, if the condition `when` is true.
 * @param {Module} m @param {t.Node} node @param {string} other @param {string} [when]
 */
function either(m, node, other, when = FIRE) {
  return wrap(m, node, `(${when} ? ${m.typed ? `(${other}) as never` : other} : `, ")");
}

/**
 * Returns the text to put around statements so that they run only if test is true. In TypeScript it is a switch
 * that the type checker takes for exhaustive, so the types that the statements narrow stay narrowed.
 * @param {Module} m @param {t.Node} stmt @param {string} test
 */
function conditional(m, stmt, test) {
  if (m.typed) return [`switch (${test} as true) { case true: `, " }"];
  // The braces keep an else with its own if.
  return m.rest(stmt) ? [`if (${test}) { `, " }"] : [`{ if (${test}) { `, " } }"];
}

/** @param {Module} m @param {t.Node} stmt @param {Span} span */
function skip(m, stmt, span) {
  const [before, after] = conditional(m, stmt, `!${FIRE}`);
  return [around(m, span, before, after)];
}

/** @param {string} sign */
const operation = (sign) => `(a, b) => (a ${sign} b)`;

/**
 * Weaves a change of operator, by turning `a + b` into a call. Each patch covers less than the whole of node, so
 * they end up inside the wraps that other mutants put around it.
 * @param {Module} m @param {t.BinaryExpression} node @param {string} sign @returns {Patch[]}
 */
function binary(m, node, sign) {
  const [start, end] = m.operator(node);
  return [
    around(m, [n.start(node), end], `_naysay().binary(${ID}, ${operation(node.operator)}, ${operation(sign)}, `, ""),
    { start, end: n.end(node), before: "", after: ")" },
    { start, end, before: ",", after: "", swap: true },
  ];
}

/** Turns `a += b` into a call, for a target that can be read twice. @param {Module} m @param {t.AssignmentExpression} node @param {string} sign @returns {Patch[]} */
function update(m, node, sign) {
  const [start, end] = m.operator(node);
  const call = `= _naysay().binary(${ID}, ${operation(node.operator.slice(0, -1))}, ${operation(sign)}, ${m.flat(node.left)},`;
  return [
    { start, end: n.end(node), before: "", after: ")" },
    { start, end, before: call, after: "", swap: true },
  ];
}

/** Returns the place for a statement that runs first: after the hashbang, directives and leading comments. @param {Module} m @returns {Patch} */
function header(m) {
  if (m.source.scripts) {
    // The statement goes into the script that runs first.
    const starts = m.program.body.map(n.start);
    const early = m.source.scripts.find(({ once }) => once);
    const at = starts.find((start) => early && early.start <= start && start < early.end) ?? starts[0] ?? 0;
    return { start: at, end: at, before: "", after: "" };
  }
  const last = m.program.directives.at(-1) ?? m.program.interpreter;
  const at = m.next(last ? n.end(last) : 0);
  const lead = at === m.text.length && /[^\n]$/.test(m.text) ? "\n" : "";
  return { start: at, end: at, before: last?.type === "Directive" && !m.code(last).endsWith(";") ? `${lead};` : lead, after: "" };
}

module.exports = {
  FIRE,
  ID,
  around,
  binary,
  closesStatement,
  conditional,
  either,
  force,
  header,
  opensStatement,
  skip,
  through,
  update,
  wrap,
};
