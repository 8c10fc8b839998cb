// Tells a route's own handler from a guard, where the handler leaves the answer to a later one and so also calls next.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const idioms = require("../idioms.cjs");
const n = require("../nodes.cjs");
const { onlyLogs } = require("../unimportant.cjs");
const { isLibraryCheck } = require("./definitions.cjs");
const { asHandler } = require("./handlers.cjs");
const { nameOf } = require("./imports.cjs");
const { entryOf } = require("./routes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Value } from "./definitions.cjs" */

/**
 * Whether an argument of a route does that route's work. It does if it stores the payload of the answer. One that is
 * written in the route also does if it calls something for its effect.
 * @param {Module} m @param {t.Node} node @param {Value[]} code the code behind node
 */
function doesWork(m, node, code) {
  const route = m.parent(entryOf(m, node));
  if (!n.isCall(route) || !CATALOG["auth.route_methods"].has(n.lastName(route)) || /^(use|all)$/.test(n.lastName(route)))
    return false;
  const isInline = (/** @type {Value} */ value) =>
    value.m === m && n.start(node) <= n.start(value.node) && n.end(value.node) <= n.end(node);
  return code.some((value) => n.walk(value.node).some(storesPayload) || (isInline(value) && hasEffect(value)));
}

/** @param {t.Node} node */
function storesPayload(node) {
  if (node.type !== "AssignmentExpression" || !n.isMember(node.left)) return false;
  const key = node.left.computed ? n.string(node.left.property) : n.lastName(node.left);
  return /^(res|response)\.locals$|^ctx\.state$/.test(n.dotted(node.left.object)) && CATALOG["attachment.payloads"].has(key);
}

/** Whether a handler has a call for a statement that is no check, and is not about the request or the answer. @param {Value} value */
function hasEffect({ m, node }) {
  if (!n.isFunction(node) || !asHandler(m, node)) return false;
  const own = n.parameters(node);
  return n.walk(node.body).some((part) => {
    const call = part.type === "ExpressionStatement" && !onlyLogs(part) ? n.core(part.expression) : undefined;
    if (!n.isCall(call) || idioms.assertion(m, call) || idioms.refusalBy(m, call) || isLibraryCheck(m, call)) return false;
    const isOwn = [...n.walk(call.callee), ...call.arguments].some((each) => own.includes(n.dotted(each)));
    const name = nameOf(call);
    const isCheck = CATALOG["auth.checks"].begins(name) || CATALOG["statement.parsers"].has(name);
    return !isOwn && !isCheck && !CATALOG["refusal.helpers"].within(name);
  });
}

module.exports = { doesWork };
