// Recognises request handlers and middleware by their parameters, and follows what happens after a statement in one.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const http = require("../http.cjs");
const n = require("../nodes.cjs");
const { onlyLogs } = require("../unimportant.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/**
 * A handler answers through its `response`, as in Express and Fastify, or through its `context`, as in Koa and Hono.
 * It is a middleware if it `passes` the request on by calling `next`.
 * @typedef {{fn: t.Function, response: string, context: string, next: string, passes: boolean}} Handler
 */

/** @param {Module} m @param {t.Function} fn @returns {Handler | undefined} */
function asHandler(m, fn) {
  const names = n.parameters(fn);
  const response = names.find(CATALOG["middleware.responses"].has) ?? "";
  const context = CATALOG["middleware.contexts"].has(names[0] ?? "") ? names[0] : "";
  const last = names.at(-1) ?? "";
  const isNext =
    names.length > 1 && (last === "next" || (CATALOG["middleware.callbacks"].has(last) && /^_?reply$/.test(response)));
  if (!response && !context && !(isNext && names.length === 3 && /^_?req/.test(names[0]))) return undefined;
  const id = isNext ? m.scopes.get(fn)?.get(last) : undefined;
  const passes = !!id && m.uses(id).some((use) => passesOn(m, use));
  return { fn, response, context, next: isNext ? last : "", passes };
}

/** Whether a mention of next calls it without an error, or hands it to another middleware. @param {Module} m @param {t.Node} use */
function passesOn(m, use) {
  const call = m.parent(use);
  return n.isCall(call) && (call.callee === use ? n.isNullish(call.arguments[0]) : call.arguments.length > 2);
}

/** Returns the nearest handler around node. @param {Module} m @param {t.Node} node */
function handlerOf(m, node) {
  for (let fn = m.function(node); fn; fn = m.function(fn)) {
    const handler = asHandler(m, fn);
    if (handler) return handler;
  }
  return undefined;
}

/** @param {t.Node} node @param {string[]} names */
const mentions = (node, ...names) => n.walk(node).some((part) => part.type === "Identifier" && names.includes(part.name));

/** Whether node is a call that sends a handler's response. @param {t.Node} node @param {Handler} h */
function isAnswer(node, h) {
  return (
    n.isCall(node) && !!h.response && http.responseOf(node) === h.response && CATALOG["middleware.answers"].has(n.lastName(node))
  );
}

/** Returns the statements that may run after node in its function, up to a certain exit. @param {Module} m @param {t.Node} node */
function following(m, node) {
  const found = [];
  const stmt = n.isStatement(node) ? node : m.above(node, (p) => n.isStatement(p) || n.isFunction(p));
  if (n.isFunction(stmt) || (stmt !== node && stmt.type === "ReturnStatement")) return [];
  for (let next = m.successor(stmt); next;) {
    if (next.type === "BreakStatement") {
      next = m.successor(m.above(next, (p) => n.isLoop(p) || p.type === "SwitchStatement"));
      continue;
    }
    found.push(next);
    next = /^(Return|Throw)Statement$/.test(next.type) ? undefined : m.successor(next);
  }
  return found;
}

/** Whether anything that matters would run if the statement last did not leave its function. @param {Module} m @param {t.Node} last */
function carriesOn(m, last) {
  return following(m, last).some((stmt) => !onlyLogs(stmt) && !(stmt.type === "ReturnStatement" && n.isNullish(stmt.argument)));
}

/** Returns the last of the statements from node on that finish the same response. @param {Module} m @param {t.Node} node */
function endOfAnswer(m, node) {
  const response = node.type === "ExpressionStatement" ? http.responseOf(node.expression) : "";
  let last = node;
  for (const next of response ? (m.rest(node)?.slice(1) ?? []) : []) {
    if (next.type !== "ExpressionStatement" || http.responseOf(next.expression) !== response) break;
    last = next;
  }
  return last;
}

/** Returns the `return` that comes after an answer and gives nothing, null or false. @param {Module} m @param {t.Node} node */
function returnAfter(m, node) {
  if (node.type !== "ExpressionStatement") return undefined;
  const next = m
    .rest(endOfAnswer(m, node))
    ?.slice(1)
    .find((stmt) => !onlyLogs(stmt));
  return next?.type === "ReturnStatement" && n.isEmpty(next.argument) ? next : undefined;
}

module.exports = { asHandler, carriesOn, endOfAnswer, following, handlerOf, isAnswer, mentions, returnAfter };
