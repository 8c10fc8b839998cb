// Finds the places where a middleware or a hook can be attached.
"use strict";

const { isInMiddlewareList } = require("../auth.cjs");
const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { asHandler } = require("./handlers.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */

/**
 * Returns the argument or the option's value that node is, or is a member of. That looks through lists, spreads and
 * choices, as in ...(isPublic ? [] : [guard]).
 * @param {Module} m @param {t.Node} node @returns {t.Node}
 */
function entryOf(m, node) {
  const parent = m.parent(node);
  const isPart =
    n.isCast(parent) ||
    /^(ArrayExpression|SpreadElement)$/.test(parent.type) ||
    (parent.type === "ConditionalExpression" && parent.test !== node);
  return isPart ? entryOf(m, parent) : node;
}

/** Whether node stands where a middleware, a hook or a list of them does. @param {Module} m @param {t.Node} node */
function isAttached(m, node) {
  const entry = entryOf(m, node);
  const [list, holder] = [m.parent(node), m.parent(entry)];
  if (isInMiddlewareList(m, entry) || isRunByHand(m, node)) return true;
  const last = list.type === "ArrayExpression" && list.elements.at(-1) !== node ? list.elements.at(-1) : undefined;
  // A list may end in the route's handler, and be attached elsewhere.
  if (n.isFunction(last) && asHandler(m, last)) return true;
  if (!n.isCall(holder) || holder.callee === entry || !n.receiver(holder)) return false;
  const name = n.lastName(holder);
  if (name === "apply") return n.dotted(n.receiver(holder)) === "consumer";
  const path = pathOf(holder);
  const isAlias = CATALOG["attachment.route_aliases"].has(name) && n.string(path)[0] === "/";
  const isRoute = name === "on" || isAlias || CATALOG["auth.route_methods"].has(name);
  if (!path || n.start(entry) <= n.start(path) || !isRoute) return false;
  // app.all("/admin/*", guard) has no handler after it.
  return holder.arguments.at(-1) !== entry || !!last || name === "all" || n.string(path).endsWith("*");
}

/** Returns the argument that is a route's path. In Hono's app.on("GET", "/", …) it is the second. @param {n.Call} call */
function pathOf(call) {
  const [first, second] = call.arguments;
  if (n.lastName(call) !== "on") return first;
  const method = first?.type === "ArrayExpression" ? first.elements[0] : first;
  return CATALOG["auth.route_methods"].has(n.string(method).toLowerCase()) ? second : undefined;
}

/** Whether node is a middleware that another one calls, as in passport.authenticate("jwt")(req, res, next). @param {Module} m @param {t.Node} node */
function isRunByHand(m, node) {
  const call = m.parent(node);
  // Wrapping a method would lose its `this`.
  if (!n.isCall(call) || call.callee !== node || n.isMember(node) || call.arguments.length !== 3) return false;
  const [, response, next] = call.arguments;
  // A callback that takes the error, or that is given to the middleware's maker, does the refusing itself.
  const hasCallback = n.isCall(node) && (node.arguments.length > 2 || node.arguments.some(n.isFunction));
  const goesOn = n.dotted(next) === "next" || (n.isFunction(next) && !next.params.length);
  return n.dotted(response) === "res" && goesOn && !hasCallback;
}

/** Whether node is a hook of Fastify. @param {Module} m @param {t.Node} node */
function isHook(m, node) {
  const holder = m.parent(entryOf(m, node));
  const key = n.keyOf(holder);
  return n.isCall(holder)
    ? n.lastName(holder) === "addHook"
    : CATALOG["auth.route_hooks"].has(key) && !key.startsWith("middleware");
}

/** Returns a name such as "POST /tasks" for what node is attached to. @param {Module} m @param {t.Node} node */
function routeOf(m, node) {
  const call = m.above(node, (p) => n.isCall(p) || n.isStatement(p));
  if (!n.isCall(call) || call.callee === node) return m.declaration(node);
  const [first, owner, name] = [pathOf(call), n.receiver(call), n.lastName(call)];
  const path =
    n.string(first) ||
    n.string(n.property(first, "url", "path")) ||
    (n.isCall(owner) && n.lastName(owner) === "route" ? n.string(owner.arguments[0]) : "");
  const verb = name === "on" ? n.string(call.arguments[0]) : name;
  const isVerb = verb !== "use" && CATALOG["auth.route_methods"].has(verb.toLowerCase());
  return [isVerb ? verb.toUpperCase() : n.dotted(call.callee) || name, path].filter(Boolean).join(" ");
}

module.exports = { entryOf, isAttached, isHook, isRunByHand, routeOf };
