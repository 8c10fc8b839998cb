// Finds the refusals whose removal would leave a request without an answer. Any test would then time out, whatever
// it asserts. Each is retired, and a site of refusal.statement that lets the request through takes its place.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const http = require("../http.cjs");
const n = require("../nodes.cjs");
const { carriesOn, endOfAnswer, following, handlerOf, isAnswer, mentions, returnAfter } = require("./handlers.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */
/** @import { Handler } from "./handlers.cjs" */

/** @param {Guards} g */
function replace(g) {
  const m = g.module;
  for (const site of g.plain) {
    const { node, operator } = site;
    if (site.retired || !/^refusal\.(http|next|throw|call)$/.test(operator) || !g.base.skipped.has(node)) continue;
    const last = (n.isStatement(node) && m.rest(node)?.find((stmt) => n.end(stmt) === site.end)) || node;
    if (letThrough(g, node, last)) site.retired = true;
  }
}

/**
 * If skipping the statements from node to last would not let the request through, adds a mutant that does.
 * @param {Guards} g @param {t.Node} node @param {t.Node} last
 */
function letThrough(g, node, last) {
  const edit = editFor(g, node, last);
  if (edit) g.refusal(node, edit);
  return !!edit;
}

/** @param {Guards} g @param {t.Node} node @param {t.Node} last @returns {(() => void) | undefined} */
function editFor(g, node, last) {
  const m = g.module;
  const leave = (/** @type {t.Node} */ end, /** @type {string} */ value) => () => g.leave("refusal.statement", node, end, value);
  const h = handlerOf(m, node);
  if (h && !endsRequest(m, h, node)) return undefined;
  if (h?.passes) {
    const stop = last === node ? returnAfter(m, node) : undefined;
    const end = stop ?? (last === node ? endOfAnswer(m, node) : last);
    if (!isAnsweredAfter(m, h, end)) return hasPassed(m, h, node) ? undefined : leave(end, `${h.next}()`);
    return stop && (() => g.remove("refusal.statement", node, stop));
  }
  if (mustReturnResponse(m, node)) return leave(last, "new Response()");
  // Fastify answers for an async handler, and goes on after an async hook.
  const isReply = /reply$/.test(h?.response ?? "");
  if (!h?.response || (isReply && h.fn.async) || isAnsweredAfter(m, h, last)) return undefined;
  const removed = (n.isStatement(node) && m.rest(node)?.filter((stmt) => n.end(stmt) <= n.end(last))) || [node];
  const sends = (/** @type {t.Node} */ part) => isAnswer(part, h) || hands(part, h.response);
  const answers = removed.some((stmt) => n.walk(stmt).some(sends));
  // Setting the status is not yet the answer, which the caller may send.
  if (!answers && http.sends(n.valueOf(node))) return undefined;
  const succeeds = n
    .walk(h.fn)
    .some((part) => (answers ? sends(part) : isAnswer(part, h)) && !g.base.refusals.has(m.statement(part)));
  // A client's callback takes a response too, but first.
  const isHandler = n.parameters(h.fn).indexOf(h.response) > 0 && (!!h.next || succeeds);
  // The caller of a helper carries on, unless the helper is its last word or tells it to stop.
  const isHeeded = answers && (!m.isGuarded(node) || m.results(h.fn).some((result) => !n.isCall(n.core(result))));
  if (!isHandler && !isHeeded) return undefined;
  // A helper that answers and then returns null or false makes its caller stop.
  const stop = last === node ? returnAfter(m, node) : undefined;
  if (stop && carriesOn(m, stop)) return () => g.remove("refusal.statement", node, stop);
  if (stop && n.isBoolean(stop.argument, false)) return leave(stop, "true");
  return leave(last, `${h.response}.${isReply ? "send" : "end"}()`);
}

/** Whether a refusal is the handler's own. One in a callback may only end a step of its work. @param {Module} m @param {Handler} h @param {t.Node} node */
function endsRequest(m, h, node) {
  return m.function(node) === h.fn || mentions(node, h.response, h.context, h.next);
}

/** Whether node is a call that is given the response. @param {n.Maybe} node @param {string} response */
function hands(node, response) {
  node = n.core(node);
  return n.isCall(node) && node.arguments.some((given) => n.dotted(given) === response);
}

/** Whether what runs after last may answer or pass the request on, also outside a callback. @param {Module} m @param {Handler} h @param {t.Node} last */
function isAnsweredAfter(m, h, last) {
  const names = h.passes && h.context ? [h.next] : [h.response, h.next];
  for (let node = last; node !== h.fn; node = m.function(node) ?? h.fn) {
    if (following(m, node).some((stmt) => stmt.type === "ThrowStatement" || mentions(stmt, ...names))) return true;
  }
  return false;
}

/** Whether next has surely been called before node, as in a middleware that handles the errors of later ones. @param {Module} m @param {Handler} h @param {t.Node} node */
function hasPassed(m, h, node) {
  const isPass = (/** @type {t.Node | undefined} */ stmt) => {
    const call = stmt && n.core(n.valueOf(stmt));
    return n.isCall(call) && n.dotted(call.callee) === h.next && !call.arguments.length;
  };
  for (const [child, parent] of m.ancestry(node)) {
    if (child === h.fn) break;
    if (parent.type === "BlockStatement" && parent.body.some((stmt) => n.start(stmt) < n.start(child) && isPass(stmt)))
      return true;
    if (parent.type === "TryStatement" && child !== parent.block && isPass(parent.block.body[0])) return true;
  }
  return false;
}

/** Whether node is the last word of a handler that answers by returning a response, as in Hono and Next.js. @param {Module} m @param {t.Node} node */
function mustReturnResponse(m, node) {
  const fn = m.function(node);
  const isResponse = (/** @type {n.Maybe} */ value) => {
    const made = n.core(value);
    const owner = n.isCall(made) ? n.dotted(n.receiver(made)) : made?.type === "NewExpression" ? n.lastName(made) : "";
    return /^(c|(Next)?Response)$/.test(owner);
  };
  // Next.js lets a request through if its middleware returns nothing.
  if (!fn || CATALOG["middleware.entry_points"].has(m.nameOf(fn)) || !isResponse(n.valueOf(node)) || following(m, node).length)
    return false;
  return m
    .results(fn)
    .some((result) => isResponse(result) && !http.isRejection(result) && !http.sends(result) && result !== n.valueOf(node));
}

module.exports = { letThrough, replace };
