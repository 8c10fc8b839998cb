// Finds the early returns that give nothing, a message or another answer to a caller who is unknown or has failed a check.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { onlyLogs } = require("../unimportant.cjs");
const { guardOf, leaves, yesOf } = require("./conditions.cjs");
const { carriesOn } = require("./handlers.cjs");
const { followsRefusal } = require("./rejections.cjs");
const { endsInSame, yesOfFunction } = require("./verdict.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

/** Runs after the shortcuts have been found, since a bare return from a check may be a yes. @param {Guards} g */
function find(g) {
  const m = g.module;
  // A page that shows nothing until its user has loaded keeps nobody out.
  if (g.isView) return;

  for (const stmt of m.all("ReturnStatement")) {
    const [fn, guard, value] = [m.function(stmt), guardOf(m, stmt), stmt.argument];
    const isMessage = !!value && /\w \w+ \w/.test(n.string(value));
    const isNothing = n.isEmpty(value) && n.number(value) !== 0;
    if (!fn || !guard || !(isMessage || isNothing || (!!value && isOtherAnswer(m, fn, value)))) continue;
    const branch = n.steps(guard.when ? guard.stmt.consequent : guard.stmt.alternate);
    if (!g.isFree(stmt) || g.hasSiteIn(stmt) || g.hasSiteIn(guard.test) || followsRefusal(g, stmt)) continue;
    if (branch.some((each) => each !== stmt && !onlyLogs(each)) || !carriesOn(m, stmt) || (value && endsInSame(m, stmt, value)))
      continue;
    const yes = yesOfFunction(g, fn);
    const isCheck = CATALOG["auth.checks"].begins(m.nameOf(fn));
    if (yes === false) continue;
    const fails = (/** @type {[t.Node, boolean]} */ [part, holds]) =>
      yesOf(g.definitions, m, part) === !holds || (g.isAboutAccess && yesOfCaller(part) === !holds);
    const refuses =
      (isCheck && isMessage) ||
      (yes === true && g.isAboutAccess && !isCheck && !!value && isNothing) ||
      leaves(guard.test, guard.when).some(fails);
    const operator = !value ? "refusal.skip" : isNothing || isMessage ? "refusal.verdict" : "refusal.statement";
    if (refuses) g.refusal(stmt, () => g.remove(operator, stmt));
  }
}

/** Whether value is what a route or a server action answers with, and does not pass the request on. @param {Module} m @param {t.Function} fn @param {t.Node} value */
function isOtherAnswer(m, fn, value) {
  const isAction = m.program.directives.some((each) => each.value.value === "use server");
  const isRoute = /^(GET|POST|PUT|PATCH|DELETE)$/.test(m.nameOf(fn)) || /^(req|request|ctx)$/.test(n.parameters(fn)[0] ?? "");
  const passes = n.namesIn(value).some((name) => /^(next|done|handler)$/.test(name));
  return (isAction || isRoute) && !passes && /^(Call|New|Object|Assignment)Expression$/.test(n.core(value)?.type ?? "");
}

/** Returns the value that an operand has for a caller who is known and in good standing. @param {t.Node} node @returns {boolean | undefined} */
function yesOfCaller(node) {
  const isCaller = (/** @type {n.Maybe} */ part) =>
    !!n.dotted(part) && CATALOG["skip.callers"].has(n.lastName(part).replace(/_/g, "").toLowerCase());
  if (n.isCall(node)) return /^is(Empty|Nil)$/.test(n.lastName(node)) && isCaller(node.arguments[0]) ? false : undefined;
  if (node.type !== "BinaryExpression") {
    if (isCaller(node) || (n.isMember(node) && /^_?(id|sub|email)$/.test(n.lastName(node)) && isCaller(node.object))) return true;
    return n.dotted(node) && CATALOG["skip.lapses"].ends(n.lastName(node)) ? false : undefined;
  }
  const { left, operator, right } = node;
  if (n.EQUALITIES.includes(operator)) return isCaller(left) && n.isNullish(right) ? operator[0] === "!" : undefined;
  const isExpiry = (/** @type {t.Node} */ side) => n.namesIn(side).some((name) => /^exp($|ir)/i.test(name));
  return /^[<>]=?$/.test(operator) && isExpiry(left) !== isExpiry(right) ? isExpiry(left) === (operator[0] === ">") : undefined;
}

module.exports = { find, yesOfCaller };
