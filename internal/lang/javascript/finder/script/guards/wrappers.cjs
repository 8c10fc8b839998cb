// Finds the guards that are put around a handler, as in withAuth(handler).
"use strict";

const access = require("../access.cjs");
const { CATALOG, words } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const adapters = require("./adapters.cjs");
const { nameOf, originOf, packageOf } = require("./imports.cjs");
const { isAttached } = require("./routes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Value } from "./definitions.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.attachment";
const REQUEST = /^_?(req|request|ctx|c|event)$/;

/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const call of m.calls) {
    if (n.receiver(call) || !call.arguments.length || !g.isFree(call)) continue;
    if (wrapsHandler(g, call)) {
      g.about(m.nameOf(call), () => g.adapt(OPERATOR, call.callee, "(_:any) => (handler:any) => handler"));
    } else if (call.arguments.length && guardsHandler(g, call)) {
      g.about(m.nameOf(call), () => g.adapt(OPERATOR, call.callee, adapters.WRAPPER));
    }
  }
}

/** Whether call puts a guard of the project around a handler, as withAuth(handler) does, and gives it nothing more. @param {Guards} g @param {n.Call} call */
function wrapsHandler(g, call) {
  const m = g.module;
  if (call.callee.type !== "Identifier" || !n.isFunction(g.definitions.resolve(m, call.arguments[0]).node)) return false;
  const wrapper = g.definitions.resolve(m, call.callee);
  const { m: home, node: fn } = wrapper;
  if (!n.isFunction(fn)) return false;
  const inner = home.results(fn).find(n.isFunction);
  const id = home.scopes.get(fn)?.get(n.parameters(fn)[0]);
  if (!inner || !id || !REQUEST.test(n.parameters(inner)[0] ?? "")) return false;
  const passesSame = (/** @type {t.Node} */ use) => {
    const outer = home.parent(use);
    return (
      n.isCall(outer) &&
      outer.callee === use &&
      outer.arguments.every((given, i) => given.type === "SpreadElement" || n.dotted(given) === n.parameters(inner)[i])
    );
  };
  return home.uses(id).every(passesSame) && !writes(wrapper) && g.definitions.refuses(wrapper);
}

/** Whether call puts a guard around a handler that may need what the guard gives it, or one that cannot be read. @param {Guards} g @param {n.Call} call */
function guardsHandler(g, call) {
  const m = g.module;
  const handler = g.definitions.resolve(m, call.arguments[0]).node;
  if (g.isView || !(n.isFunction(handler) || n.isCall(handler)) || g.hasSiteIn(call.callee) || isAttached(m, call)) return false;
  const maker = n.isCall(call.callee) ? call.callee.callee : call.callee;
  const wrapper = g.definitions.resolve(m, maker);
  if (!n.isFunction(wrapper.node)) return n.isFunction(handler) && !!originOf(m, maker) && isNamedAsGuard(nameOf(maker), handler);
  let made = wrapper.m.results(wrapper.node).find(n.isFunction);
  if (made && maker !== call.callee) made = wrapper.m.results(made).find(n.isFunction);
  // The mutant must be able to wait for the guard's decision.
  return (
    !!made?.async &&
    REQUEST.test(n.parameters(made)[0] ?? "") &&
    !n.parameters(made).includes("next") &&
    g.definitions.refuses(wrapper)
  );
}

/** Whether a wrapper that cannot be read is named like withAuth or requireRole. withSession only loads one. @param {string} name @param {t.Function} handler */
function isNamedAsGuard(name, handler) {
  const [first, ...rest] = words(name);
  if (first === "with") return !rest.includes("session") && access.isGuard(["require", ...rest].join("_"));
  return rest.length > 0 && access.isGuard(name) && REQUEST.test(n.parameters(handler)[0] ?? "");
}

/** Whether a guard leaves something on the request or the context for later handlers. @param {Value} value */
function writes({ m, node }) {
  return n.walk(node).some((part) => {
    if (n.isCall(part) && n.dotted(part.callee) === "Object.assign")
      return /^(req|request|res|ctx)\b/.test(n.dotted(part.arguments[0]));
    if (n.isCall(part))
      return CATALOG["attachment.writers"].has(n.dotted(part.callee)) || CATALOG["attachment.providers"].has(packageOf(m, part));
    const target = part.type === "AssignmentExpression" && n.isMember(part.left) ? part.left : undefined;
    const root =
      target &&
      n.walk(target).find((each) => each.type === "Identifier" && /^(req|request|res|response|ctx|c|context)$/.test(each.name));
    return !!root && !/^(ctx|res|response)\.(status|statusCode|body|type)$/.test(n.dotted(target));
  });
}

module.exports = { find, writes };
