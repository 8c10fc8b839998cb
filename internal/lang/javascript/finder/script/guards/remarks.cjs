// Finds the guards that only a comment gives away, such as a return under "prevent path traversal".
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { isOnlyExit } = require("../unimportant.cjs");
const { carriesOn, handlerOf } = require("./handlers.cjs");

/** @import * as t from "@babel/types" */
/** @import { Guards } from "./guards.cjs" */

/** Runs late, since the earlier sites say more about what a guard does. @param {Guards} g */
function find(g) {
  const m = g.module;
  const warned = new Set(
    m.comments.filter((c) => c.value.split("\n").some(CATALOG["skip.warnings"].has)).map((c) => m.next(n.end(c))),
  );
  const isWarned = (/** @type {n.Maybe} */ stmt) => !!stmt && warned.has(n.start(stmt));
  for (const choice of warned.size ? m.all("IfStatement") : []) {
    const branch = n.steps(choice.consequent);
    const exit = branch.at(-1);
    if (!exit || !(isWarned(choice) || isWarned(branch[0])) || g.hasSiteIn(choice) || !g.isFree(choice.test)) continue;
    const leaves = exit.type === "ReturnStatement" ? carriesOn(m, exit) : /^(Continue|Break)Statement$/.test(exit.type);
    // A middleware that leaves early may be passing the request on.
    if (leaves && !isOnlyExit(m, choice) && !handlerOf(m, exit)?.passes) g.decide("refusal.skip", choice.test, false);
  }
  for (const stmt of warned.size ? m.all("ExpressionStatement") : [])
    if (isWarned(stmt) && reworks(stmt.expression) && g.isFree(stmt) && !g.hasSiteIn(stmt))
      g.refusal(stmt, () => g.remove("refusal.sanitiser", stmt));
}

/** Whether node gives a variable a value that is made from its old one. @param {t.Node} node */
function reworks(node) {
  if (node.type !== "AssignmentExpression" || node.operator !== "=" || !n.dotted(node.left)) return false;
  return n.walk(node.right).some((part) => n.dotted(part) === n.dotted(node.left));
}

module.exports = { find };
