// Finds the guards that are attached to a route, a router or an app.
"use strict";

const access = require("../access.cjs");
const { PASS } = require("../auth.cjs");
const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const adapters = require("./adapters.cjs");
const decorators = require("./decorators.cjs");
const { asHandler } = require("./handlers.cjs");
const { nameOf, packageOf } = require("./imports.cjs");
const keywords = require("./keywords.cjs");
const procedures = require("./procedures.cjs");
const { isAttached, isHook, isRunByHand, routeOf } = require("./routes.cjs");
const { doesWork } = require("./work.cjs");
const wrappers = require("./wrappers.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Value } from "./definitions.cjs" */
/** @import { Guards } from "./guards.cjs" */

// Operator refusal.attachment, revision 1.
// Detaches a guard from a route, a router or an app: a middleware or a list of
// them, a Fastify hook, plug-in or schema, a NestJS guard or pipe, or a wrapper
// around a handler, or a tRPC procedure's middleware.
// Any function of the project that can refuse is a guard, whatever its name.
// One that also provides a value, such as req.user, still runs, and only its
// refusal goes. Left out: a handler that does the route's work and calls next.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const node of m.nodes) {
    const isValue = /^(Identifier|(Arrow)?FunctionExpression)$/.test(node.type) || n.isMember(node) || n.isCall(node);
    if (isValue && (isAttached(m, node) || isHandedOut(m, node)) && g.isFree(node))
      g.about(routeOf(m, node), () => detach(g, node));
  }
  for (const call of m.calls) {
    const [first] = call.arguments;
    if (!first) continue;
    const isPlugin = n.lastName(call) === "register" && CATALOG["attachment.plugins"].has(packageOf(m, first));
    const schema = packageOf(m, call) === "@hono/zod-validator" ? call.arguments[1] : undefined;
    // The handler reads what the validator leaves, so it still runs.
    if (schema && g.isFree(call)) g.about(routeOf(m, call), () => g.adapt("refusal.attachment", schema, adapters.SCHEMA));
    if (isPlugin && g.isFree(first)) g.about(routeOf(m, first), () => g.replace("refusal.attachment", first, "async () => {}"));
  }
  wrappers.find(g);
  procedures.find(g);
  keywords.findRouteSchemas(g);
  decorators.findGuards(g);
}

/** @param {Guards} g @param {t.Node} node */
function detach(g, node) {
  const m = g.module;
  const value = g.definitions.resolve(m, node);
  const from = packageOf(value.m, value.node);
  const code = g.definitions.code(m, node);
  const parts = code.flatMap((each) => n.walk(each.node).map((part) => ({ m: each.m, node: part })));
  // express-validator's chains only record errors, and a router's guards are sites where they are attached to it.
  if (from === "express-validator" || [value, ...parts].some((part) => makesRouter(part.node))) return;
  if (doesWork(m, node, code) || procedures.isMiddleware(m, node)) return;
  // A list of guards that cannot be read is known by their names.
  const members = value.node.type === "ArrayExpression" ? value.node.elements.flatMap((each) => each ?? []) : [];
  if (value.node !== node && members.length && members.every((each) => packageOf(value.m, each) === "express-validator"))
    return g.adapt("refusal.attachment", node, adapters.VALIDATORS);
  const handlers = parts.flatMap((part) => (n.isFunction(part.node) && asHandler(part.m, part.node)) || []);
  const name = nameOf(node);
  const limits = [name, ...n.dotted(node).split(".")].some(CATALOG["attachment.names"].has);
  const isListed =
    CATALOG["attachment.packages"].has(from) || code.some(usesPackage) || members.some((each) => access.isGuard(nameOf(each)));
  // A function with four parameters handles errors, and one that never passes the request on is the route itself.
  const passes = isHook(m, node) || handlers.some((h) => h.passes && n.parameters(h.fn).length < 4);
  const checks = !code.length && (CATALOG["auth.checks"].begins(name) || CATALOG["auth.modals"].begins(name));
  const isOnlyNamed = !handlers.length && (access.isGuard(name) || limits || checks) && !isOtherThing(m, node, value.node);
  // In a function with a guard's name, an error that is only thrown on is a refusal too.
  const rethrows = (access.isGuard(name) || limits) && parts.some((part) => part.node.type === "ThrowStatement");
  if (!isListed && !isOnlyNamed && !(passes && (rethrows || code.some((each) => g.definitions.refuses(each))))) return;

  // Of a guard that cannot be read, one that signs the caller in is taken to provide the user.
  const mayProvide = isOnlyNamed && !isListed && !limits && !CATALOG["auth.rights"].within(name);
  const provides = mayProvide || code.some(wrappers.writes) || CATALOG["attachment.providers"].has(from);
  const isList = m.parent(node).type === "SpreadElement" || [value, ...code].some(makesList);
  // A list, or a function that is written in place, may well do more than refuse.
  if (!provides && !isList && !n.isFunction(node) && !isRunByHand(m, node))
    return g.replace("refusal.attachment", node, m.typed ? PASS.replace("...args", "...args: any[]") : PASS);
  if (/^Class/.test(value.node.type)) return g.adapt("refusal.attachment", node, adapters.MIDDLEWARE_CLASS);
  // The kind of a guard that cannot be read is told from its package, or else from the file's imports.
  const isOfContext = /koa|hono/.test(from) || (!/^(passport|express)/.test(from) && /["'](@koa\/|koa|hono)/.test(m.text));
  const usesContext = !isRunByHand(m, node) && (handlers.length ? handlers.some((h) => h.context) : isOfContext);
  const adapter = usesContext ? adapters.CONTEXT : isHook(m, node) ? adapters.HOOK : adapters.CALLBACK;
  g.adapt("refusal.attachment", node, isList ? adapters.forList(adapter) : adapter);
}

/** Whether node makes a package's guard that is returned, exported or put in a table, to be attached elsewhere. @param {Module} m @param {t.Node} node */
function isHandedOut(m, node) {
  if (!n.isCall(node) || n.isCall(node.callee) || !CATALOG["attachment.packages"].has(packageOf(m, node))) return false;
  const holder = m.parent(node);
  const isExported =
    holder.type === "ExportDefaultDeclaration" ||
    (holder.type === "AssignmentExpression" && n.dotted(holder.left) === "module.exports");
  const [options] = node.arguments;
  // With passthrough, koa-jwt refuses nobody.
  return (
    (isExported || /^(ReturnStatement|ObjectProperty)$/.test(holder.type)) &&
    options?.type === "ObjectExpression" &&
    !n.property(options, "passthrough")
  );
}

/** Whether node makes a router, or adds a route to one. @param {t.Node} node */
function makesRouter(node) {
  if (!n.isCall(node) && node.type !== "NewExpression") return false;
  const addsRoute =
    CATALOG["auth.route_methods"].has(nameOf(node)) &&
    n.string(node.arguments[0])[0] === "/" &&
    n.isFunction(node.arguments.at(-1));
  return addsRoute || /^(Router|express|routes|Hono)$/.test(nameOf(node));
}

/** Whether a name that sounds like a guard's is that of a router, or of data that an HTTP client sends. @param {Module} m @param {t.Node} node @param {t.Node} value */
function isOtherThing(m, node, value) {
  const isAwaited = m.parent(m.above(node, n.isCall)).type === "AwaitExpression";
  return isAwaited || value.type === "ObjectExpression" || n.isLiteral(value) || /^require$|Rout(er|es)$/.test(nameOf(node));
}

/** Whether a value is a list, or a function that returns one. @param {Value} value */
const makesList = ({ m, node }) =>
  (n.isFunction(node) ? m.results(node) : [node]).some((each) => n.bare(each)?.type === "ArrayExpression");

/** Whether some code calls a package of guards. @param {Value} value */
const usesPackage = ({ m, node }) =>
  n.walk(node).some((part) => n.isCall(part) && CATALOG["attachment.packages"].has(packageOf(m, part)));

module.exports = { find };
