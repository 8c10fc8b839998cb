// Finds the guards of tRPC's routes: the procedure that a route starts from, and the middleware that it uses.
"use strict";

const access = require("../access.cjs");
const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const adapters = require("./adapters.cjs");
const { nameOf } = require("./imports.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const call of m.calls) {
    const [owner, [given]] = [n.receiver(call), call.arguments];
    const open = (/** @type {t.Node} */ node, /** @type {string} */ adapter) =>
      g.isFree(node) && g.about(m.nameOf(endOfChain(m, call)), () => g.adapt("refusal.attachment", node, adapter));
    if (owner && isRoute(m, call) && isGuarded(g, owner)) open(owner, adapters.PROCEDURE);
    if (given && isMiddleware(m, given) && refuses(g, m, given)) open(given, adapters.PROCEDURE_MIDDLEWARE);
  }
}

/** Returns the last call of the chain that call is in. @param {Module} m @param {t.Node} call @returns {t.Node} */
function endOfChain(m, call) {
  const next = m.parent(m.parent(call));
  return n.isCall(next) && n.receiver(next) === call ? endOfChain(m, next) : call;
}

/** Whether call's chain makes a route, and not just another procedure. @param {Module} m @param {n.Call} call */
const isRoute = (m, call) => CATALOG["attachment.procedure_methods"].has(n.lastName(endOfChain(m, call)));

/** Whether node is the argument of a procedure's `use`, or of a server action's. It takes no request and response. @param {Module} m @param {t.Node} node */
function isMiddleware(m, node) {
  const call = m.parent(node);
  if (!n.isCall(call) || call.arguments[0] !== node || n.lastName(call) !== "use") return false;
  let root = n.receiver(call);
  while (n.isCall(root) && n.receiver(root)) root = n.receiver(root);
  return /(procedure|actionClient)$/i.test(n.lastName(root));
}

/** @param {Guards} g @param {Module} m @param {t.Node} middleware */
function refuses(g, m, middleware) {
  const code = g.definitions.code(m, middleware);
  return code.length ? code.some((each) => g.definitions.refuses(each)) : access.isGuard(nameOf(middleware));
}

/** Whether node names a procedure whose middleware can refuse. @param {Guards} g @param {t.Node} node */
function isGuarded(g, node) {
  // What all routes share, such as a check for maintenance, is a site where it is attached.
  if (!/.Procedure$/.test(n.dotted(node)) || /^(public|base)/.test(n.lastName(node))) return false;
  let value = g.definitions.resolve(g.module, node);
  if (value.node === node) return true;
  for (const seen = new Set(); n.isCall(value.node) && !seen.has(value.node);) {
    const { m, node: call } = value;
    if (n.lastName(call) === "use" && call.arguments.some((given) => refuses(g, m, given))) return true;
    seen.add(call);
    value = g.definitions.resolve(m, n.receiver(call) ?? call);
  }
  return false;
}

module.exports = { find, isMiddleware };
