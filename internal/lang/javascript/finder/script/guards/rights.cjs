// Finds the verdicts that are no result of a function with a telling name: those kept in a variable, or returned by a
// lambda.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { leaves, yesOf, yesOfName } = require("./conditions.cjs");
const { yesOfCaller } = require("./exits.cjs");
const { isPrecondition } = require("./verdict.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const node of m.all("VariableDeclarator", "AssignmentExpression")) {
    const [id, init] = node.type === "VariableDeclarator" ? [node.id, node.init] : [m.binding(node.left), node.right];
    if (!init || id?.type !== "Identifier" || !m.function(id) || !isTruth(init) || g.hasSiteIn(init)) continue;
    const relied = reliance(g, id);
    const yes = g.isAboutAccess ? (relied?.yes ?? (g.isView ? undefined : yesOfName(id.name, n.namesIn(init)))) : undefined;
    // Forcing all that a refusal tests would repeat that refusal's own mutant.
    if (yes !== undefined) open(g, init, yes, !relied?.isWhole);
    else openChecks(g, init);
  }
  for (const fn of m.functions) {
    if (isPolicy(m, fn)) {
      for (const result of m.results(fn)) if (!g.hasSiteIn(result)) open(g, result, true, true);
      continue;
    }
    // The result of a search or a sort only selects.
    const selects = /^(find\w*|filter|sort|map)$/.test(n.isCall(m.parent(fn)) ? n.lastName(m.parent(fn)) : "");
    for (const result of selects ? [] : m.results(fn))
      if (isTruth(result) && !g.hasSiteIn(result) && g.isFree(m.parent(result))) openChecks(g, result);
  }
}

/** Whether fn is the rule in allow(User, "read", Doc, (actor, doc) => …). @param {Module} m @param {t.Function} fn */
function isPolicy(m, fn) {
  const call = m.parent(fn);
  return (
    n.isCall(call) &&
    call.arguments.length > 1 &&
    call.arguments.at(-1) === fn &&
    CATALOG["verdict.policies"].has(n.lastName(call))
  );
}

/** Whether node is built as a condition is. @param {t.Node} node @returns {boolean} */
function isTruth(node) {
  const value = n.core(node) ?? node;
  if (value.type === "LogicalExpression") return value.operator === "&&" || [value.left, value.right].every(isTruth);
  const name = n.lastName(value);
  return (
    n.isComparison(value) ||
    (value.type === "UnaryExpression" && value.operator === "!") ||
    (/^(is|has|can)[A-Z_]/.test(name) && !!(n.isCall(value) || n.dotted(value))) ||
    (n.isCall(value) && /^(some|every|includes|has|test|startsWith|endsWith|equals)$/.test(name))
  );
}

/** Returns the value of a variable that avoids a refusal, and whether that refusal tests nothing else. @param {Guards} g @param {t.Node} id */
function reliance(g, id) {
  const m = g.module;
  for (const use of m.uses(id)) {
    const choice = m.statement(use);
    if (choice.type !== "IfStatement") continue;
    const parts = leaves(choice.test, true);
    const leaf = parts.find(([part]) => part === use);
    const refuses = n.steps(choice.consequent).some((step) => g.base.refusals.has(step) || g.refusals.has(step));
    if (leaf && refuses) return { yes: !leaf[1], isWhole: parts.length === 1 };
  }
  return undefined;
}

/** Forces each part of a condition that could keep it from being `yes`. @param {Guards} g @param {t.Node} node @param {boolean} yes @param {boolean} mayForceWhole */
function open(g, node, yes, mayForceWhole) {
  const m = g.module;
  const [inner, wanted] = n.withoutNot(node, yes);
  const lambda = n.isCall(inner) && /^(some|every)$/.test(n.lastName(inner)) ? inner.arguments[0] : undefined;
  if (n.isFunction(lambda)) return m.results(lambda).forEach((result) => open(g, result, wanted, true));
  if (inner.type === "ConditionalExpression")
    return [inner.consequent, inner.alternate].forEach((arm) => open(g, arm, wanted, true));
  if (wanted && n.isCall(inner) && /^(and|or)$/.test(n.dotted(inner.callee))) {
    // Any one alternative that holds makes the same yes, so only the conjunctions among them are opened.
    const isAnd = (/** @type {t.Node} */ part) => n.isCall(part) && n.dotted(part.callee) === "and";
    if (!isAnd(inner)) force(g, inner, true, [inner]);
    return inner.arguments.filter((given) => isAnd(inner) || isAnd(given)).forEach((given) => open(g, given, true, true));
  }
  const all = leaves(inner, wanted);
  const isChain = inner.type === "LogicalExpression" && inner.operator === (wanted ? "&&" : "||");
  if (!isChain) return mayForceWhole ? force(g, inner, wanted, [inner]) : undefined;
  const parts = all.map(([part]) => part);
  for (const [part, value] of all) if (isTruth(part) || n.isMember(part)) force(g, part, value, parts);
}

/** Forces the operands of a condition that check a right or an input. @param {Guards} g @param {t.Node} node */
function openChecks(g, node) {
  const m = g.module;
  if (g.isView) return;
  const parts = leaves(node, true).map(([part]) => part);
  for (const part of parts) {
    const call = n.core(part);
    // The refusals of a check that the project defines are inside it.
    if (parts.length === 1 && n.isCall(call) && g.project.callees(m, call).length) continue;
    // The last operand of `a && b` may be the value that is wanted.
    const yes = isTruth(part) || part !== parts.at(-1) ? yesOf(g.definitions, m, part) : undefined;
    if (yes !== undefined) force(g, part, yes, parts);
    else if (parts.length === 1 && m.code(node).startsWith("!!") && g.isAboutAccess && yesOfCaller(part))
      force(g, part, true, parts);
  }
}

/** @param {Guards} g @param {t.Node} part @param {boolean} value @param {t.Node[]} parts */
function force(g, part, value, parts) {
  if (part.type !== "SpreadElement" && g.isFree(part) && !isPrecondition(part, parts)) g.decide("refusal.verdict", part, value);
}

module.exports = { find };
