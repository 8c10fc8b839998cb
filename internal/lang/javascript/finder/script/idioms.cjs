// Recognises the ways in which JavaScript code refuses. The names of functions are in the catalogue.
"use strict";

const { CATALOG, words } = require("./catalog.cjs");
const http = require("./http.cjs");
const n = require("./nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */

const STUB = /not (yet )?(been )?implemented|unimplemented|NotImplemented|abstract method|must (be )?(implement|overrid)/i;

/** Whether stmt is a throw, other than the "not implemented" of a stub. @param {Module} m @param {t.Node} stmt */
function throws(m, stmt) {
  if (stmt.type !== "ThrowStatement") return false;
  const body = n.steps(m.function(stmt)?.body);
  return !(STUB.test(m.code(stmt)) && body.includes(stmt) && body.every((s) => s === stmt || s.type === "ExpressionStatement"));
}

/** @param {n.Maybe} node */
function makesError(node) {
  node = n.core(node);
  if (node?.type === "NewExpression") return CATALOG["error.classes"].has(n.lastName(node));
  if (!n.isCall(node)) return false;
  return (
    CATALOG["error.classes"].has(n.lastName(node)) ||
    CATALOG["error.constructors"].has(n.lastName(node)) ||
    CATALOG["error.factories"].has(n.lastName(n.receiver(node)))
  );
}

/** Whether node makes an error, or is a variable that holds one. @param {Module} m @param {n.Maybe} node */
function isError(m, node) {
  const id = m.binding(node);
  return id ? m.parent(id).type === "CatchClause" || makesError(m.initial(node)) : makesError(node);
}

/** Whether call rejects a promise. @param {Module} m @param {n.Call} call */
function rejects(m, call) {
  if (n.lastName(call) === "reject") {
    // Not every reject is a promise's: lodash's reject(list, test) filters, and order.reject() is business logic.
    const owner = n.receiver(call);
    return owner
      ? /promise|deferred|resolvers|pending|^this$/i.test(n.lastName(owner) || n.dotted(owner)) || isReason(m, call.arguments[0])
      : !m.origin(call.callee);
  }
  const id = m.binding(call.callee);
  const executor = id && m.parent(id);
  if (!n.isFunction(executor) || executor.params[1] !== id) return false;
  const made = m.parent(executor);
  return made.type === "NewExpression" && n.lastName(made) === "Promise";
}

/** @param {Module} m @param {n.Maybe} node */
function isReason(m, node) {
  return (
    isError(m, node) ||
    (!!n.dotted(node) && (CATALOG["refusal.reason"].ends(n.lastName(node)) || /^(e|ex|er)$/.test(n.dotted(node))))
  );
}

/** Whether call hands an error to the next middleware or to a callback. @param {Module} m @param {n.Call} call */
function passesError(m, call) {
  const [first] = call.arguments;
  const name = n.lastName(call);
  const isCallback =
    CATALOG["refusal.callbacks"].ends(name) &&
    (n.receiver(call) ? name !== "next" : !n.isFunction(m.initial(call.callee)) || words(name).length === 1);
  if (!isCallback || n.isNullish(first)) return false;
  // callback(err) refuses only if err is known to be an error. If nothing has tested it, it may be null.
  const looksAt = (/** @type {t.Node} */ p) => "test" in p && !!p.test && n.namesIn(p.test).includes(n.lastName(first));
  if (isReason(m, first)) return isError(m, first) || m.above(call, looksAt) !== m.program || inCatchHandler(m, call);
  const id = m.binding(call.callee);
  if (name !== "next" || !id || !n.isFunction(m.parent(id))) return false;
  const handler = n.parameters(/** @type {t.Function} */ (m.parent(id)));
  const isMiddleware = handler.some((p) => CATALOG["http.response_parameters"].has(p));
  return isMiddleware && m.isGuarded(call) && !CATALOG["http.next_signals"].has(n.string(first));
}

/** @param {Module} m @param {t.Node} node */
function inCatchHandler(m, node) {
  const fn = m.function(node);
  const call = fn && m.parent(fn);
  return n.isCall(call) && (n.lastName(call) === "catch" || n.string(call.arguments[0]) === "error");
}

/** Whether a name is like that of a collection of reasons to refuse, such as errors or errorList. @param {string} name */
function namesReasons(name) {
  return CATALOG["refusal.containers"].ends(name)
    ? CATALOG["refusal.reason_lists"].within(name) || CATALOG["refusal.reason"].within(name)
    : CATALOG["refusal.reason_lists"].ends(name) && !CATALOG["refusal.tolerated"].within(name);
}

/** @param {n.Maybe} node @returns {boolean} */
function holdsReasons(node) {
  node = n.bare(node);
  if (node?.type === "AssignmentExpression") return holdsReasons(node.left);
  return namesReasons(n.lastName(node)) || (n.isMember(node) && !n.isSize(node) && namesReasons(n.lastName(node.object)));
}

/** Whether node records a reason to refuse, as errors.push("…") does. @param {Module} m @param {n.Maybe} node */
function collects(m, node) {
  if (node?.type === "AssignmentExpression") {
    const { left, right } = node;
    if (node.operator === "+=") return holdsReasons(left) && n.isText(right);
    if (node.operator !== "=" || n.isEmpty(right) || n.isFunction(right) || right.type === "LogicalExpression") return false;
    const grows =
      right.type === "ArrayExpression" &&
      right.elements.some((e) => e?.type === "SpreadElement" && n.dotted(e.argument) === n.dotted(left));
    if (grows) return holdsReasons(left);
    return n.isMember(left) && !n.isSize(left) && (namesReasons(n.lastName(left.object)) || (left.computed && makesError(right)));
  }
  if (!n.isCall(node) || !node.arguments.length) return false;
  const name = n.lastName(node);
  if (CATALOG["collect.methods"].has(name) && n.receiver(node)) {
    return holdsReasons(n.receiver(node)) || node.arguments.some((given) => isError(m, given));
  }
  return (
    (CATALOG["refusal.add_verbs"].begins(name) && CATALOG["refusal.reason"].ends(name)) || CATALOG["collect.calls"].has(name)
  );
}

/** Returns the status with which node ends the process, if it gives one. @param {Module} m @param {n.Maybe} node @returns {n.Maybe} */
function exitStatus(m, node) {
  if (node?.type === "AssignmentExpression")
    return node.operator === "=" && m.fullName(node.left) === "process.exitCode" ? node.right : undefined;
  if (!n.isCall(node) || node.arguments[0]?.type === "SpreadElement") return undefined;
  const name = m.fullName(node.callee);
  return CATALOG["exit.calls"].has(name) && name.split(".").at(-1) === n.lastName(node) ? node.arguments[0] : undefined;
}

/** Whether an exit status is other than 0, or undefined if that is not known until it runs. @param {t.Node} status */
function isFailure(status) {
  if (n.number(status) !== undefined || n.isNullish(status)) return !n.isEmpty(status);
  const name = n.dotted(status) && n.lastName(status);
  return /^[A-Z]/.test(name) ? !CATALOG["refusal.successes"].within(name) : undefined;
}

/**
 * If evaluating node refuses, returns the name of the operator that mutates it. Otherwise returns "".
 * @param {Module} m @param {n.Maybe} node
 */
function refusalBy(m, node) {
  node = n.core(node);
  const status = exitStatus(m, node);
  if (status) return isFailure(status) ? "refusal.abort" : "";
  if (http.sends(node)) return "refusal.http";
  if (n.isCall(node)) {
    const name = m.fullName(node.callee);
    if (CATALOG["exit.aborts"].has(name)) return "refusal.abort";
    if (name === "assert.fail") return "refusal.assert";
    if (rejects(m, node)) return "refusal.reject";
    if (passesError(m, node)) return "refusal.next";
  }
  return collects(m, node) ? "refusal.collect" : "";
}

/**
 * Returns "truth" for a call like assert(x), "comparison" for one like assert.equal(a, b), and otherwise undefined.
 * @param {Module} m @param {n.Call} call
 */
function assertion(m, call) {
  const name = m.fullName(call.callee).replace(/^assert\.strict\b/, "assert");
  if (CATALOG["assert.conditions"].has(name) || /^(assert|invariant)$/.test(n.dotted(call.callee))) return "truth";
  return CATALOG["assert.comparisons"].has(name) ? "comparison" : undefined;
}

module.exports = { assertion, exitStatus, isFailure, makesError, namesReasons, refusalBy, throws };
