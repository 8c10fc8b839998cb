// Finds the returns whose value says no in the project's own way, such as { status: 403, message } or forbidden().
"use strict";

const { CATALOG, words } = require("../catalog.cjs");
const http = require("../http.cjs");
const idioms = require("../idioms.cjs");
const n = require("../nodes.cjs");
const { guardOf, leaves } = require("./conditions.cjs");
const { isServerError } = require("./definitions.cjs");
const { carriesOn, returnAfter } = require("./handlers.cjs");
const { nameOf } = require("./imports.cjs");
const { letThrough } = require("./unanswered.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.statement";

/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const stmt of m.all("ReturnStatement", "ExpressionStatement")) {
    const value = n.core(n.valueOf(stmt));
    const last = stmt.type === "ReturnStatement" ? stmt : returnAfter(m, stmt);
    if (!value || !last || !g.isFree(stmt) || followsRefusal(g, stmt) || (last !== stmt && !g.isFree(last))) continue;
    const status = statusIn(value);
    const guard = guardOf(m, stmt);
    if (guard?.when && guard.stmt.alternate && !carriesOn(m, last)) {
      // The work is in the else, which skipping the return would not reach.
      if (status || saysNo(g, m, value)) g.refusal(stmt, () => g.decide(OPERATOR, guard.test, false));
    } else if (guard && carriesOn(m, last)) {
      const refuses = status || saysNo(g, m, value) || (last === stmt && passesFailureOn(m, stmt, value));
      if (refuses && !letThrough(g, stmt, last)) g.refusal(stmt, () => g.remove(OPERATOR, stmt, last));
    } else if (status && last === stmt && hasOtherResult(m, stmt)) {
      // Without its last return the function would have no result, and its caller would only crash.
      g.refusal(stmt, () => g.edit(OPERATOR, value, [n.start(status), n.end(status), m.typed ? "(200 as never)" : "200"]));
    }
  }
}

/** Whether the branch that stmt is in has a refusal already. @param {Guards} g @param {t.Node} stmt */
function followsRefusal(g, stmt) {
  const block = g.module.parent(stmt);
  return block.type === "BlockStatement" && block.body.some((each) => g.base.refusals.has(each) || g.refusals.has(each));
}

/** @param {Module} m @param {t.Node} stmt */
function hasOtherResult(m, stmt) {
  const fn = m.function(stmt);
  return !!fn && m.results(fn).some((result) => !statusIn(result) && !isServerError(result));
}

/** Returns the 4xx status that a value is built with. @param {n.Maybe} node @returns {t.Node | undefined} */
function statusIn(node) {
  node = n.core(node);
  if (node?.type === "AssignmentExpression" && isBody(node.left)) return statusIn(node.right);
  const isRefusal = (/** @type {n.Maybe} */ part) => !!part && http.isBadStatus(part) && !isServerError(part);
  if (node?.type === "AssignmentExpression") return setsOwnStatus(node) ? node.right : undefined;
  if (node?.type === "ObjectExpression")
    return Array.from(CATALOG["statement.status_fields"].entries, (key) => n.property(node, key)).find(isRefusal);
  if (!n.isCall(node) && node?.type !== "NewExpression") return undefined;
  // A bare number may be a delay or a width, unless a message comes with it or the name is that of an answer.
  const isAnswer =
    CATALOG["statement.answer_words"].within(n.lastName(node)) || node.arguments.some((given) => /\w \w/.test(n.string(given)));
  const inObjects = node.arguments.filter((given) => given.type === "ObjectExpression").map(statusIn);
  return node.arguments.find((given) => isRefusal(given) && (isAnswer || !!n.dotted(given))) ?? inObjects.find(Boolean);
}

/** Whether node is like `this.status = 403`, in a handler whose `this` is the response. @param {n.Maybe} node */
function setsOwnStatus(node) {
  if (node?.type !== "AssignmentExpression" || !/^this\.status(Code)?$/.test(n.dotted(node.left))) return false;
  return http.isBadStatus(node.right) && !isServerError(node.right);
}

/** Whether a name or a code is like badRequest or "not_found:chat". @param {string} name */
const namesRefusal = (name) => CATALOG["statement.refusing_names"].has(words(name).join("_"));

/** Whether node is Koa's ctx.body. @param {t.Node} node */
const isBody = (node) => /(^|\.)ctx\.(response\.)?body$/.test(n.dotted(node));

/**
 * Whether a value says no without a status: it holds an error or a redirect, or comes from a function that is named as
 * a refusal or builds nothing else.
 * @param {Guards} g @param {Module} m @param {n.Maybe} node @returns {boolean}
 */
function saysNo(g, m, node, depth = 2) {
  node = n.core(node);
  if (node?.type === "AssignmentExpression") return isBody(node.left) && saysNo(g, m, node.right, depth);
  if (node?.type === "ObjectExpression") {
    const reason = n.property(node, ...CATALOG["statement.failure_fields"].entries);
    return (
      (!!reason && !n.isEmpty(reason)) ||
      n.isBoolean(n.property(node, ...CATALOG["error.verdict_fields"].entries), false) ||
      /^(error|fail(ed|ure)?)$/.test(n.string(n.property(node, "status", "type"))) ||
      namesRefusal(n.string(n.property(node, "status", "code")))
    );
  }
  if (!node || (!n.isCall(node) && node.type !== "NewExpression")) return false;
  const name = n.isCall(node) ? nameOf(node) : n.lastName(node);
  if (CATALOG["auth.questions"].begins(name)) return false;
  if (namesRefusal(name) || namesRefusal(n.string(node.arguments[0]).replace(/^.* .*$/, ""))) return true;
  // As in new ApiError(…).toResponse().
  const owner = n.isCall(node) ? n.bare(n.receiver(node)) : undefined;
  if (idioms.makesError(owner) && CATALOG["statement.answer_words"].within(name)) return true;
  const isAnswer = CATALOG["statement.answer_words"].within(name);
  if (isAnswer && node.arguments.some((given) => given.type === "ObjectExpression" && saysNo(g, m, given, depth))) return true;
  const { m: home, node: fn } = g.definitions.resolve(m, node.callee);
  const results = depth > 0 && n.isFunction(fn) ? home.results(fn) : [];
  return results.length > 0 && results.every((each) => !!statusIn(each) || saysNo(g, home, each, depth - 1));
}

/**
 * Whether a return hands on what a check has given: `if (error) return error()`, `if (!parsed.success) return parsed`
 * or `if (found instanceof Response) return found`.
 * @param {Module} m @param {t.Node} stmt @param {t.Node} value
 */
function passesFailureOn(m, stmt, value) {
  const guard = guardOf(m, stmt);
  const source = n.dotted(n.isCall(value) && !value.arguments.length ? value.callee : value).split(".")[0];
  if (!guard || !source) return false;
  return leaves(guard.test, guard.when).some(([part, holds]) => {
    if (part.type === "BinaryExpression" && part.operator === "instanceof")
      return holds && n.dotted(part.left) === source && /(Response|Error)$/.test(n.lastName(part.right));
    if (n.dotted(part).split(".")[0] !== source) return false;
    const name = n.lastName(part);
    if (!holds) return n.isMember(part) && CATALOG["error.verdict_fields"].has(name);
    const made = n.core(m.initial(part));
    const isOfCheck =
      n.isCall(made) && CATALOG["auth.checks"].begins(nameOf(made)) && /resp|result|denied|guard|check/i.test(name);
    return isOfCheck || CATALOG["refusal.reason"].ends(name);
  });
}

module.exports = { find, followsRefusal, setsOwnStatus };
