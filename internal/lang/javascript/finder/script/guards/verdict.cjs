// Finds the results by which a function that decides says no.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const idioms = require("../idioms.cjs");
const http = require("../http.cjs");
const n = require("../nodes.cjs");
const { combine, guardOf, isForBadInput, operands, yesOfKeys, yesOfName } = require("./conditions.cjs");
const { carriesOn, handlerOf } = require("./handlers.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Project } from "../project.cjs" */
/** @import { Guards } from "./guards.cjs" */

/** For each project, the functions whose result guards a refusal, and their result that avoids it. @type {WeakMap<Project, Map<t.Function, boolean | undefined>>} */
const relied = new WeakMap();

// Operator refusal.verdict, revision 1.
// Makes a function that decides say yes: each operand of a condition that it
// returns, a last false, Deny, { granted: false }, or a guarded null, -1 or [].
// Also skips a guarded "isSafe = false", and an early return for an unknown
// caller; and forces a check of a right in a variable or in any result.
// A function decides if its name says so, or if a refusal depends on it.
// "return check(x)" is no site: the refusals are inside check.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const fn of m.functions) {
    const yes = yesOfFunction(g, fn);
    for (const result of m.results(fn)) {
      const stmt = m.parent(result);
      if (
        g.base.refusals.has(stmt) ||
        !g.isFree(result) ||
        g.found.some((site) => site.start <= n.start(result) && n.end(result) <= site.end)
      )
        continue;
      if (reverseDenial(g, fn, result)) continue;
      if (stmt.type === "ReturnStatement" && isNothing(result) && !(yes !== undefined && n.isBoolean(result, yes))) {
        const hasAnswered = !!handlerOf(m, stmt) && n.steps(m.parent(stmt)).some((each) => g.base.refusals.has(each));
        const isNo =
          isForBadInput(g.definitions, m, stmt) ||
          isForMisfit(m, fn, stmt) ||
          (yes === true && (n.isBoolean(result, false) || isCheckOfCaller(m, fn, result)));
        if (isNo && !hasAnswered && m.isGuarded(stmt) && carriesOn(m, stmt) && !endsInSame(m, stmt, result)) {
          g.refusal(stmt, () => g.remove("refusal.verdict", stmt));
          continue;
        }
      }
      if (yes !== undefined) sayYes(g, fn, result, yes);
      else if (isSecretComparison(m, result)) g.decide("refusal.verdict", result, true);
    }
  }
  for (const stmt of m.all("ExpressionStatement"))
    if (clearsFlag(stmt.expression) && guardOf(m, stmt) && g.isFree(stmt))
      g.refusal(stmt, () => g.remove("refusal.verdict", stmt));
}

/** Whether node is like `isSafe = false`. @param {t.Node} node */
function clearsFlag(node) {
  const name = node.type === "AssignmentExpression" && n.isBoolean(node.right, false) ? n.lastName(node.left) : "";
  return CATALOG["verdict.good_words"].within(name) && yesOfName(name, []) === true;
}

/** Whether a return is taken because a parameter does not match a pattern. @param {Module} m @param {t.Function} fn @param {t.Node} stmt */
function isForMisfit(m, fn, stmt) {
  const guard = guardOf(m, stmt);
  return (
    !!guard &&
    operands(guard.test, "||").some((part) => {
      const [call, matches] = n.withoutNot(part, guard.when);
      return (
        !matches && n.isCall(call) && n.lastName(call) === "test" && n.parameters(fn).includes(n.dotted(call.arguments[0]) || "?")
      );
    })
  );
}

/** Returns the result by which a function accepts, or undefined if it does not decide. @param {Guards} g @param {t.Function} fn */
function yesOfFunction(g, fn) {
  const m = g.module;
  const name = m.nameOf(fn);
  if (!name || fn.generator || n.parameters(fn).includes("next")) return undefined;
  const results = m.results(fn);
  const byKeys = results.length === 1 ? yesOfKeys(g.definitions, m, results[0]) : undefined;
  return byKeys ?? yesOfName(name, [m.declaration(fn), ...n.parameters(fn)]) ?? reliedOn(g.project).get(fn);
}

/** @param {Project} project */
function reliedOn(project) {
  const known = relied.get(project);
  if (known) return known;
  /** @type {Map<t.Function, boolean | undefined>} */
  const found = new Map();
  for (const m of project.modules) {
    for (const { test, consequent } of m.all("IfStatement")) {
      const refuses = (/** @type {t.Node} */ stmt) =>
        idioms.throws(m, stmt) || http.sends(n.valueOf(stmt)) || http.isRejection(n.valueOf(stmt));
      if (!n.steps(consequent).some(refuses)) continue;
      for (const operand of operands(test, "||")) {
        const [inner, yes] = n.withoutNot(operand, false);
        const call = n.core(inner);
        const callees = (n.isCall(call) ? project.callees(m, call) : []).filter((d) => !n.walk(d.fn).some(testsType));
        for (const { fn } of callees) found.set(fn, found.has(fn) && found.get(fn) !== yes ? undefined : yes);
      }
    }
  }
  relied.set(project, found);
  return found;
}

/** @param {t.Node} node */
const isNothing = (node) => n.number(node) === -1 || (n.isEmpty(node) && n.number(node) !== 0);

/** Whether a function that verifies or authenticates gives null in place of what it was asked for. @param {Module} m @param {t.Function} fn @param {t.Node} result */
function isCheckOfCaller(m, fn, result) {
  // A validator's null often means that there is no error.
  return (
    n.isNullish(result) &&
    CATALOG["verdict.verifiers"].begins(m.nameOf(fn)) &&
    !m.results(fn).some((r) => n.isText(r) || idioms.makesError(r))
  );
}

/** Whether skipping a return would only reach another of the same value. @param {Module} m @param {t.Node} stmt @param {t.Node} result */
function endsInSame(m, stmt, result) {
  const next = m.successor(stmt);
  return next?.type === "ReturnStatement" && !!next.argument && m.code(next.argument) === m.code(result);
}

/** Turns Deny into the Allow that the function also returns, and { granted: false } into true. @param {Guards} g @param {t.Function} fn @param {t.Node} result */
function reverseDenial(g, fn, result) {
  const m = g.module;
  const label = (/** @type {t.Node} */ node) =>
    (n.string(node) || (n.dotted(node) && n.lastName(node).replace(/^[a-z].*/, ""))).toLowerCase();
  /** @type {(node: t.Node) => t.Node[]} */
  const arms = (node) => (node.type === "ConditionalExpression" ? [node.consequent, node.alternate] : [node]);
  const field = n.property(result, ...CATALOG["verdict.fields"].entries);
  if (field && n.isBoolean(field, false) && m.results(fn).length > 1) return (g.replace("refusal.verdict", field, "true"), true);
  const denial = arms(result).find((arm) => CATALOG["verdict.denials"].has(label(arm)));
  const grant =
    denial &&
    m
      .results(fn)
      .flatMap(arms)
      .find((arm) => CATALOG["verdict.grants"].has(label(arm)));
  if (denial && grant) g.replace("refusal.verdict", denial, m.flat(grant));
  return !!grant;
}

/** @param {Module} m @param {t.Node} node */
function isSecretComparison(m, node) {
  const call = n.core(node);
  if (!n.isCall(call)) return false;
  const name = m.fullName(call.callee);
  const isAwaited = node.type === "AwaitExpression" && CATALOG["auth.async_verifiers"].has(name);
  return isAwaited || CATALOG["auth.secret_comparisons"].has(n.lastName(call)) || CATALOG["auth.verifiers"].has(name);
}

/** @param {Guards} g @param {t.Function} fn @param {t.Node} result @param {boolean} yes */
function sayYes(g, fn, result, yes) {
  const m = g.module;
  if (n.isBoolean(result, !yes)) {
    if (m.results(fn).length > 1) g.refusal(m.parent(result), () => g.replace("refusal.verdict", result, String(yes)));
    return;
  }
  const call = n.core(result);
  // Without await the result is a promise, which is truthy already.
  if (n.isCall(call) && call === result && CATALOG["auth.async_verifiers"].has(m.fullName(call.callee)))
    return g.adapt("refusal.verdict", result, "(answer:any) => answer.then(() => true)");
  // isValid() { return this._isValid } only reports what was decided elsewhere.
  if (n.isMember(result) && n.lastName(result).replace(/^_/, "") === m.nameOf(fn)) return;
  const parts = operands(result, yes ? "&&" : "||");
  if (!parts.some((part) => isCondition(m, part)) || (n.isCall(call) && g.project.callees(m, call).length)) return;
  // Without a test of presence or type, the operands after it would only crash.
  for (const part of parts) if (!isPrecondition(part, parts)) g.decide("refusal.verdict", part, yes);
}

/** Whether node is plainly true or false. @param {Module} m @param {t.Node} node */
function isCondition(m, node) {
  const isTruth = (/** @type {t.Node} */ part) => {
    const name = n.lastName(part);
    const asks = CATALOG["verdict.tests"].has(name) || CATALOG["auth.questions"].begins(name) || isSecretComparison(m, part);
    return n.isComparison(part) || ((n.isCall(part) || n.isMember(part)) && asks) || undefined;
  };
  return (
    (node.type === "UnaryExpression" && node.operator === "!") ||
    isSecretComparison(m, node) ||
    combine(node, isTruth) !== undefined
  );
}

/** @param {t.Node} node */
function testsType(node) {
  return (
    ("operator" in node && /^(typeof|instanceof)$/.test(node.operator ?? "")) || /^(isArray|isBuffer)$/.test(n.lastName(node))
  );
}

/** Whether an operand only tests a type, or that something is there for a later operand to read. @param {t.Node} part @param {t.Node[]} parts */
function isPrecondition(part, parts) {
  const [inner] = n.withoutNot(part, true);
  if (inner.type !== "LogicalExpression" && (n.walk(inner, n.isFunction).some(testsType) || n.isLiteral(inner))) return true;
  const subject = n.dotted(inner.type === "BinaryExpression" && n.isNullish(inner.right) ? inner.left : inner);
  const later = parts.slice(parts.indexOf(part) + 1).flatMap((each) => n.walk(each));
  // timingSafeEqual throws if the lengths differ.
  if (inner.type === "BinaryExpression" && n.isSize(inner.left))
    return later.some((node) => n.lastName(node) === "timingSafeEqual");
  return !!subject && later.some((node) => n.isMember(node) && n.dotted(node.object) === subject);
}

module.exports = { endsInSame, find, isPrecondition, yesOfFunction };
