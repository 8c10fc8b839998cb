// Finds the checks in conditions that lead to no refusal, but to a default or to another branch.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { isOnlyExit } = require("../unimportant.cjs");
const { leaves, yesOfAccess, yesOfInputTest, yesOfKeys } = require("./conditions.cjs");
const { following } = require("./handlers.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

/**
 * Forces the checks of input in each condition that no other site stands for. Whatever its branches do, such as use a
 * default or clear a flag, bad input then goes the way of good input.
 * @param {Guards} g
 */
function find(g) {
  const m = g.module;
  for (const choice of m.all("IfStatement", "ConditionalExpression")) {
    const { test, consequent, alternate } = choice;
    if (g.hasSiteIn(test) || !g.isFree(test) || isOnlyExit(m, choice)) continue;
    for (const [part, leadsIn] of leaves(test, true)) {
      const node = n.core(part) ?? part;
      // Without an argument, a call such as date.isValid() asks about a state.
      const isOfInput = !n.isCall(node) || node.arguments.length > 0;
      const yes =
        yesOfKeys(g.definitions, m, node) ??
        (isOfInput ? yesOfInputTest(node) : undefined) ??
        (g.isView ? undefined : yesOfAccess(node)) ??
        yesOfTarget(m, node) ??
        (g.isAboutAccess && !g.isView ? yesOfList(node, choice) : undefined) ??
        (admits(node, consequent) || undefined);
      if (yes === undefined) continue;
      const returns = n.steps(consequent).at(-1)?.type === "ReturnStatement";
      const otherwise = alternate || !returns ? n.steps(alternate) : following(m, choice);
      const forBadInput = yes === leadsIn ? otherwise : n.steps(consequent);
      const isRefusal = (/** @type {t.Node} */ step) =>
        g.base.refusals.has(step) || g.refusals.has(step) || (step.type === "ReturnStatement" && g.hasSiteIn(step));
      // A yes that leads straight to a refusal is none, as in `if (newPassword === oldPassword) throw`.
      const backfires = yes === leadsIn && n.steps(consequent).some((step) => g.base.refusals.has(step) || g.refusals.has(step));
      if (!backfires && !forBadInput.some(isRefusal)) g.decide("refusal.skip", part, yes);
    }
  }
}

/** Returns the yes of a test that keeps a redirect on the site, such as next.startsWith("/"). @param {Module} m @param {t.Node} node */
function yesOfTarget(m, node) {
  const prefix = n.isCall(node) && n.lastName(node) === "startsWith" ? n.string(node.arguments[0]) : "";
  const isTarget = /^\/[/\\]?$/.test(prefix) && CATALOG["skip.targets"].within(m.declaration(node), ...n.namesIn(node));
  return isTarget ? prefix === "/" : undefined;
}

/** Whether a branch gives just the value that node has matched against a pattern. @param {t.Node} node @param {t.Node} branch */
function admits(node, branch) {
  const [first] = n.steps(branch);
  const tested = n.isCall(node) && n.lastName(node) === "test" ? n.dotted(node.arguments[0]) : "";
  const pattern = n.isCall(node) ? n.receiver(node) : undefined;
  return (
    !!tested &&
    !!first &&
    n.dotted(n.valueOf(first)) === tested &&
    pattern?.type === "RegExpLiteral" &&
    /^\^.*\$$/.test(pattern.pattern)
  );
}

/** Returns the yes of a test without which a value is replaced, as in `COLUMNS.includes(sort) ? sort : "id"`. @param {t.Node} node @param {t.IfStatement | t.ConditionalExpression} choice */
function yesOfList(node, { consequent, alternate }) {
  const isSearch = n.isCall(node) && /^(includes|has)$/.test(n.lastName(node));
  const isEquality = node.type === "BinaryExpression" && n.EQUALITIES.includes(node.operator) && !!n.string(node.right);
  const tested = isSearch ? n.dotted(node.arguments[0]) : isEquality ? n.dotted(node.left) : "";
  const yes = isEquality ? node.operator[0] === "=" : true;
  if (!tested) return undefined;
  const [first] = n.steps(consequent);
  const step = first && n.valueOf(first);
  if (step?.type === "AssignmentExpression") return isSearch && n.dotted(step.left) === tested ? yes : undefined;
  const [kept, other] = yes ? [consequent, alternate] : [alternate, consequent];
  return n.dotted(kept) === tested && n.string(other) ? yes : undefined;
}

module.exports = { find };
