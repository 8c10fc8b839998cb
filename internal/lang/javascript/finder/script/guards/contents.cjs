// Finds the guards that only their shape gives away: a test of a value's content, after which the code gives up.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { isEndless, isOnlyExit, onlyLogs } = require("../unimportant.cjs");
const { leaves } = require("./conditions.cjs");
const { carriesOn } = require("./handlers.cjs");
const { nameOf } = require("./imports.cjs");
const { endsInSame, yesOfFunction } = require("./verdict.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

/** Runs last, since any other site says more about what a guard does. @param {Guards} g */
function find(g) {
  const m = g.module;
  if (g.isView) return;
  for (const choice of m.all("IfStatement")) {
    const { test, consequent, alternate } = choice;
    const when = givesUp(g, consequent) ? true : alternate && givesUp(g, alternate) ? false : undefined;
    const [branch, other] = when ? [consequent, alternate] : [alternate, consequent];
    if (when === undefined || !branch || g.hasSiteIn(test) || g.hasSiteIn(branch) || !g.isFree(test)) continue;
    const last = n.steps(branch).at(-1);
    if (!last || !g.isFree(onlyLogs(last) ? test : last) || isOnlyExit(m, branch)) continue;
    // Where the other branch refuses, this one is the yes.
    if (n.steps(other).some((step) => g.base.refusals.has(step) || g.refusals.has(step))) continue;
    const value = last.type === "ReturnStatement" ? last.argument : undefined;
    // A false that has been given a name, such as DENY, is a refusal whatever leads to it.
    if (!testsContent(m, test) && !isNamedFalse(m, value)) continue;
    const operator = value ? "refusal.verdict" : "refusal.skip";
    // The work is in the other branch, which skipping the exit would not reach.
    if (other && !givesUp(g, other) && (other.type !== "IfStatement" || !leadsOn(m, last))) g.decide(operator, test, !when);
    else if (leadsOn(m, last)) g.refusal(last, () => g.remove(operator, last));
  }
  for (const fn of m.functions) {
    for (const result of m.results(fn)) {
      if (result.type !== "ConditionalExpression" || g.hasSiteIn(result) || !g.isFree(result)) continue;
      // An empty text is more often an optional part of a longer one.
      const [first, second] = [result.consequent, result.alternate].map((arm) => isNo(g, fn, arm) && !n.isText(arm));
      if (first !== second && testsContent(m, result.test)) g.decide("refusal.verdict", result.test, second);
    }
  }
}

/** Whether a branch does nothing but leave with no result, or complain, or both. @param {Guards} g @param {t.Node} branch */
function givesUp(g, branch) {
  const steps = n.steps(branch);
  const [last, fn] = [steps.at(-1), g.module.function(branch)];
  const complains = (/** @type {t.Node} */ step) =>
    step.type === "ExpressionStatement" &&
    n.isCall(step.expression) &&
    CATALOG["skip.complaints"].within(nameOf(step.expression));
  const isAside = (/** @type {t.Node} */ step) => step.type === "VariableDeclaration" || onlyLogs(step) || complains(step);
  if (!last || !steps.slice(0, -1).every(isAside)) return false;
  if (last.type === "ReturnStatement") return !!fn && isNo(g, fn, last.argument);
  return /^(Continue|Break)Statement$/.test(last.type) || (onlyLogs(last) && complains(last));
}

/** Whether a result of fn stands for "no" or "none". @param {Guards} g @param {t.Function} fn @param {n.Maybe} value */
function isNo(g, fn, value) {
  const m = g.module;
  // A comparator's -1 is an order.
  if (n.number(value) === -1) return !m.results(fn).some((result) => n.number(result) === 1);
  const isNothing = (n.isEmpty(value) && n.number(value) !== 0) || n.dotted(value) === "NaN" || isNamedFalse(m, value);
  return isNothing && yesOfFunction(g, fn) !== false;
}

/** @param {Module} m @param {n.Maybe} value */
const isNamedFalse = (m, value) => /^[A-Z_]+$/.test(n.dotted(value)) && n.isBoolean(m.initial(value), false);

/** Whether skipping an exit would run something that it keeps from running. @param {Module} m @param {t.Node} exit */
function leadsOn(m, exit) {
  if (exit.type === "ReturnStatement") return carriesOn(m, exit) && !(exit.argument && endsInSame(m, exit, exit.argument));
  const next = m.successor(exit);
  const loop = m.above(exit, (p) => n.isLoop(p) || p.type === "SwitchStatement");
  if (exit.type === "ContinueStatement") return !!next && next !== loop;
  // A break that nothing follows ends a search, and one in an endless loop is that loop's own condition.
  return exit.type === "BreakStatement" && !!next && next !== loop && next.type !== "BreakStatement" && !isEndless(loop);
}

/**
 * Whether a condition compares, matches or measures a value. It does not if it only asks whether the value is there,
 * of which type it is, or whether it has been seen before.
 * @param {Module} m @param {t.Node} test @returns {boolean}
 */
function testsContent(m, test, depth = 1) {
  return leaves(test, true).some(([part]) => {
    const node = n.core(part) ?? part;
    if (node.type === "Identifier") {
      const made = n.core(m.initial(node));
      // The result of any other call is a value that may be missing, and `a || b` gives a default.
      const isAnswer = n.isCall(made)
        ? asks(made)
        : made?.type !== "LogicalExpression" || made.operator === "&&" || !n.isCall(made.left);
      return depth > 0 && !!made && isAnswer && testsContent(m, made, depth - 1);
    }
    if (isOfCursor(node)) return false;
    if (n.isCall(node)) {
      const name = nameOf(node);
      const owner = n.receiver(node);
      const isOfState = !node.arguments.length && (!owner || owner.type === "ThisExpression");
      return !isOfState && !CATALOG["skip.type_tests"].has(name) && !CATALOG["skip.memories"].within(n.lastName(owner));
    }
    if (node.type !== "BinaryExpression" || !n.isComparison(node) || /^in/.test(node.operator)) return false;
    const sides = [node.left, node.right];
    const isOfType = (/** @type {t.Node} */ side) =>
      (side.type === "UnaryExpression" && side.operator === "typeof") ||
      n.string(side).startsWith("[object ") ||
      CATALOG["skip.type_fields"].has(n.lastName(side));
    const isOfPresence = (/** @type {t.Node} */ side) =>
      n.isNullish(side) || side.type === "BooleanLiteral" || (side.type === "StringLiteral" && !side.value);
    const isOfEmptiness = sides.some(n.isSize) && sides.some((side) => n.number(side) === 0);
    return !sides.some(isOfType) && !sides.some(isOfPresence) && !isOfEmptiness;
  });
}

/** Whether node tests a loop's index, or the character that a scanner is at. @param {t.Node} node */
function isOfCursor(node) {
  const subjects = n.isCall(node) ? node.arguments : node.type === "BinaryExpression" ? [node.left, node.right] : [];
  return subjects.some((each) => CATALOG["skip.cursors"].has(n.dotted(each)));
}

/** Whether a call answers a question or matches a pattern. @param {n.Call} call */
function asks(call) {
  const name = nameOf(call);
  return /^(match|exec)$/.test(name) || CATALOG["verdict.tests"].has(name) || CATALOG["auth.questions"].begins(name);
}

module.exports = { find };
