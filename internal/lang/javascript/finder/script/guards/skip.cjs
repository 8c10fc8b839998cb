// Finds the places that quietly leave out a bad item, or keep back a credential.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { onlyLogs } = require("../unimportant.cjs");
const { guardOf, isForBadInput, operands, yesOf, yesOfKeys } = require("./conditions.cjs");
const { testsHelper } = require("./fallthrough.cjs");
const { carriesOn } = require("./handlers.cjs");
const inherited = require("./inherited.cjs");
const { namesSecret, strips } = require("./secrets.cjs");

/** @import * as t from "@babel/types" */
/** @import { Guards } from "./guards.cjs" */

// Operator refusal.skip, revision 1.
// Lets in an item that was left out: by a continue, a break or a bare return
// under a check of it, by a filter, or by a condition that checks an input or
// keeps back a credential or a key such as __proto__. Object.hasOwn(table, key)
// and Object.create(null) let an inherited key in.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const stmt of m.all("ContinueStatement", "BreakStatement", "ReturnStatement")) {
    const guard = guardOf(m, stmt);
    if (!guard || (stmt.type === "ReturnStatement" && stmt.argument) || !g.isFree(stmt)) continue;
    const branch = n.steps(guard.when ? guard.stmt.consequent : guard.stmt.alternate);
    // After a refusal of its own, the jump is part of that refusal.
    if (branch.some((each) => g.base.refusals.has(each) || g.refusals.has(each)) || testsHelper(g, guard.test)) continue;
    const matters =
      stmt.type === "BreakStatement" || (stmt.type === "ContinueStatement" ? !n.isLoop(m.successor(stmt)) : carriesOn(m, stmt));
    if (matters && isForBadInput(g.definitions, m, stmt)) g.refusal(stmt, () => g.remove("refusal.skip", stmt));
  }
  for (const stmt of m.all("IfStatement")) if (g.isFree(stmt.test)) openCondition(g, stmt);
  inherited.find(g);
  for (const call of m.calls) {
    const [fn] = call.arguments;
    if (n.lastName(call) !== "filter" || !n.isFunction(fn)) continue;
    for (const part of m.results(fn).flatMap((result) => operands(result, "&&"))) {
      // A comparison of owners is a scope, and a property such as isAdmin only selects.
      const checks = n.isCall(n.core(n.withoutNot(part, true)[0])) ? yesOf : yesOfKeys;
      if (checks(g.definitions, m, part) === true && g.isFree(part)) g.decide("refusal.skip", part, true);
    }
  }
}

/** Forces each operand of a condition that keeps something back. @param {Guards} g @param {t.IfStatement} stmt */
function openCondition(g, stmt) {
  const m = g.module;
  const work = n.steps(stmt.consequent).filter((each) => !onlyLogs(each));
  if (!work.length) return;
  if (work.some(strips) && work.every((each) => strips(each) || onlyClears(each))) {
    for (const part of operands(stmt.test, "||")) g.decide("refusal.skip", part, false);
    return;
  }
  const sendsSecret = n.walk(stmt.consequent, n.isFunction).some(setsSecret);
  const isTaken = work.some((each) => g.base.refusals.has(each) || g.refusals.has(each) || each.type === "ReturnStatement");
  for (const part of operands(stmt.test, "&&")) {
    const asksWhere =
      (n.isCall(part) || n.isComparison(part) || part.type === "LogicalExpression") &&
      CATALOG["skip.destinations"].within(...n.namesIn(part));
    if (yesOfKeys(g.definitions, m, part) === true || (sendsSecret && asksWhere)) g.decide("refusal.skip", part, true);
  }
  if (!isTaken && yesOfKeys(g.definitions, m, stmt.test) === false) g.decide("refusal.skip", stmt.test, false);
}

/** Whether a statement only deletes or empties things. @param {t.Node} stmt @returns {boolean} */
function onlyClears(stmt) {
  if (stmt.type === "IfStatement") return !stmt.alternate && n.steps(stmt.consequent).every(onlyClears);
  const value = stmt.type === "ExpressionStatement" ? stmt.expression : undefined;
  return value?.type === "AssignmentExpression"
    ? n.isEmpty(value.right)
    : value?.type === "UnaryExpression" && value.operator === "delete";
}

/** Whether node sets a header that holds a credential, or one that lets another origin in. @param {t.Node} node */
function setsSecret(node) {
  if (node.type === "AssignmentExpression")
    return n.isMember(node.left) && /headers$/i.test(n.lastName(node.left.object)) && namesSecret(node.left.property);
  if (!n.isCall(node) || !CATALOG["skip.header_setters"].has(n.lastName(node)) || node.arguments.length !== 2) return false;
  return namesSecret(node.arguments[0]) || /^access-control-allow-origin$/i.test(n.string(node.arguments[0]));
}

module.exports = { find };
