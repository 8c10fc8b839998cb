// Makes checks of permissions, roles, ownership and signatures say yes.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const access = require("./access.cjs");
const { inLoopHead, isUnimportant } = require("./unimportant.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Edit, Module } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

// A middleware that only calls next. It searches for it, since Hono and Koa pass next second, and Express and
// Fastify third.
const PASS = '(...args) => args.find((arg) => typeof arg === "function")()';

// Operator auth.flag, revision 1.
// Makes a property that a condition reads say yes: user.isAdmin is always
// true, user.banned never.
/** @param {Sites} sites */
function find(sites) {
  const m = sites.module;
  for (const call of m.calls) forceCall(sites, call);
  for (const node of m.all("BinaryExpression")) forceCheck(sites, "auth.compare", node, grantingValue(node));
  for (const flag of m.nodes.filter(n.isMember)) {
    if (m.isTested(flag)) forceCheck(sites, "auth.flag", flag, access.flagMeaning(n.lastName(flag), n.namesIn(flag)));
  }
  for (const fn of m.functions) allowAll(sites, fn);
  for (const decorator of m.all("Decorator")) undecorate(sites, decorator);
  for (const node of m.nodes) if (isInMiddlewareList(m, node) && access.isGuard(n.lastName(node))) bypass(sites, node);
}

/** @param {Sites} sites @param {string} operator @param {t.Node} node @param {boolean | undefined} yes */
function forceCheck(sites, operator, node, yes) {
  if (yes !== undefined && !isUnimportant(sites, node) && !inLoopHead(sites.module, node)) sites.force(operator, node, yes);
}

// Operator auth.call, revision 1.
// Makes one call of a check say yes: a function named like hasRole,
// user.can…, isBanned or verifySignature, or timingSafeEqual. The call is still
// made. A check that says no by throwing is skipped.
/** @param {Sites} sites @param {n.Call} call */
function forceCall(sites, call) {
  const m = sites.module;
  const name = n.lastName(call);
  const owner = n.receiver(call);
  const node = m.whole(call);
  const stmt = m.parent(node);
  if (stmt.type === "ExpressionStatement") {
    const throws = CATALOG["auth.checks"].begins(name) && access.meaning(name, n.namesIn(call));
    if (throws && !sites.refusals.has(stmt)) sites.drop("auth.call", stmt);
  } else if (CATALOG["auth.secret_comparisons"].has(name) || CATALOG["auth.verifiers"].has(m.fullName(call.callee))) {
    forceCheck(sites, "auth.call", node, true);
  } else if (CATALOG["auth.async_verifiers"].has(m.fullName(call.callee)) || n.dotted(call.callee).endsWith("subtle.verify")) {
    // Without await the result is a promise, which is truthy already.
    forceCheck(sites, "auth.call", node, node.type === "AwaitExpression" || undefined);
  } else if (owner && CATALOG["auth.searches"].has(name) && call.arguments.length === 1) {
    forceCheck(
      sites,
      "auth.compare",
      node,
      access.searchGrants(valueName(owner), valueName(call.arguments[0]), n.string(call.arguments[0]), n.namesIn(owner)),
    );
  } else if (m.isTested(node) || (CATALOG["auth.questions"].begins(name) && !isInMiddlewareList(m, node))) {
    forceCheck(sites, "auth.call", node, access.meaning(name, n.namesIn(call)));
  }
}

/**
 * Returns the name to judge a value by: "role" for role.trim(), and "owner" for owner.id.
 * @param {n.Maybe} node @returns {string}
 */
function valueName(node) {
  node = n.bare(node);
  if (n.isCall(node) && CATALOG["auth.conversion_calls"].has(n.lastName(node)))
    return valueName(n.receiver(node) ?? node.arguments[0]);
  return n.isMember(node) && /^_?id$/.test(n.lastName(node)) ? valueName(node.object) : n.lastName(node);
}

// Operator auth.compare, revision 1.
// Makes a comparison of roles, owners, passwords or signatures, or a search
// of a caller's roles, scopes or groups, come out in the caller's favour.
/**
 * Returns the value of a comparison that lets the caller in, or undefined if it is no check of access.
 * @param {t.BinaryExpression} node
 */
function grantingValue({ left, operator, right }) {
  if (!n.EQUALITIES.includes(operator) || n.isEmpty(left) || n.isEmpty(right) || left.type === "UnaryExpression")
    return undefined;
  const matches = access.matchGrants([valueName(left), valueName(right)], [n.string(left), n.string(right)]);
  return matches === undefined ? undefined : matches === (operator[0] === "=");
}

// Operator auth.predicate, revision 1.
// Makes a function that checks a permission, a role, ownership or a
// signature say yes to all of its callers. Its body still runs.
/** @param {Sites} sites @param {t.Function} fn */
function allowAll(sites, fn) {
  const m = sites.module;
  const name = m.nameOf(fn);
  const results = m.results(fn);
  const isDeclared = !!fn.returnType && /^:\s*(boolean|Promise<boolean>)$/.test(m.code(fn.returnType));
  const isTruth = isDeclared || CATALOG["auth.questions"].begins(name) || results.some((r) => r.type === "BooleanLiteral");
  const yes =
    CATALOG["auth.guard_methods"].has(name) ||
    (isTruth && !fn.generator ? access.meaning(name, [m.declaration(fn), ...n.parameters(fn)]) : undefined);
  // Skip a middleware, and a function that returns one: their results do not grant or deny.
  if (yes === undefined || n.parameters(fn).includes("next") || results.some(n.isFunction)) return;
  const open = results.filter((r) => !n.isBoolean(r, yes));
  if (open.length === 1) {
    if (!sites.refusals.has(m.statement(open[0])) && !n.isLiteral(open[0])) sites.force("auth.predicate", open[0], yes);
  } else if (open.length) {
    const edits = open.map((r) => /** @type {Edit} */ ([n.start(r), n.end(r), `(${sites.forced(r, yes)})`]));
    const span = /** @type {[number, number]} */ ([edits[0][0], edits[edits.length - 1][1]]);
    const woven = open.some((r) => weave.closesStatement(m, r)) ? [] : open.flatMap((r) => weave.force(m, r, yes));
    sites.add("auth.predicate", fn, m.spliced(span, ...edits), woven, { span });
  }
}

/** Whether node is in a list of middleware, before the handler. @param {Module} m @param {t.Node} node @returns {boolean} */
function isInMiddlewareList(m, node) {
  const parent = m.parent(node);
  if (parent.type === "ArrayExpression") return isInMiddlewareList(m, parent);
  if (parent.type === "ObjectProperty")
    return parent.value === node && !parent.shorthand && CATALOG["auth.route_hooks"].has(n.keyOf(parent));
  if (!n.isCall(parent) || parent.callee === node || !n.receiver(parent)) return false;
  const name = n.lastName(parent);
  if (name === "addHook") return CATALOG["auth.route_hooks"].has(n.string(parent.arguments[0]));
  const first = parent.arguments[0] === node && !n.isCall(n.receiver(parent));
  return name === "use" || (CATALOG["auth.route_methods"].has(name) && !first && parent.arguments.at(-1) !== node);
}

// Operator auth.middleware, revision 1.
// Makes a middleware such as requireAuth in a route's list go straight to the
// next handler, or takes away a decorator such as @UseGuards(…).
/** @param {Sites} sites @param {t.Node} node */
function bypass(sites, node) {
  const m = sites.module;
  const pass = m.typed ? `(${PASS.replace("...args", "...args: any[]")}) as never` : PASS;
  // In TypeScript the original stays in a dead branch, because the types of later handlers are inferred from it.
  sites.add("auth.middleware", node, m.typed ? `false as true ? ${m.code(node)} : ${pass}` : pass, weave.either(m, node, PASS));
}

/** @param {Sites} sites @param {t.Decorator} decorator */
function undecorate(sites, decorator) {
  const m = sites.module;
  const { expression } = decorator;
  if (!access.isGuard(n.lastName(expression)) && !CATALOG["auth.decorators"].has(n.lastName(expression))) return;
  // @a.b is called with a as `this`, which the woven form would lose. So that one is not woven.
  sites.add("auth.middleware", decorator, "", n.isMember(expression) ? [] : weave.either(m, expression, "() => {}"));
}

module.exports = { PASS, find, grantingValue, isInMiddlewareList };
