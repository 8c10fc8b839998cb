// Says where a name comes from, also in CommonJS that tsc or Babel has made from a module. There f(x) is written
// (0, lib_1.f)(x), and a default import is lib_1.default, with lib_1 = __importDefault(require("lib")).
"use strict";

const n = require("../nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */

const INTEROP = /^(__import(Default|Star)|_interopRequire(Default|Wildcard))$/;

/** Looks through casts and (0, f). @param {t.Node} node @returns {t.Node} */
function unwrap(node) {
  node = n.bare(node) ?? node;
  const isIndirect = node.type === "SequenceExpression" && node.expressions.length === 2 && n.number(node.expressions[0]) === 0;
  return isIndirect && node.type === "SequenceExpression" ? node.expressions[1] : node;
}

/** Returns the last name of an expression, or of what it calls. @param {t.Node} node */
const nameOf = (node) => n.lastName(n.isCall(node) ? unwrap(node.callee) : node);

/** Returns the module and the name that a variable is imported from, as Module.origin does. @param {Module} m @param {n.Maybe} node */
function originOf(m, node) {
  const made = m.initial(node);
  const inner = n.isCall(made) && INTEROP.test(n.lastName(made)) ? made.arguments[0] : undefined;
  return n.isCall(inner) && n.dotted(inner.callee) === "require"
    ? { from: n.string(inner.arguments[0]), name: "" }
    : m.origin(node);
}

/** Returns the package that an expression's first name comes from, or "". @param {Module} m @param {t.Node} node @returns {string} */
function packageOf(m, node) {
  node = unwrap(n.core(node) ?? node);
  if (!n.isCall(node)) return n.isMember(node) ? packageOf(m, node.object) : (originOf(m, node)?.from ?? "");
  return n.dotted(node.callee) === "require" || node.callee.type === "Import"
    ? n.string(node.arguments[0])
    : packageOf(m, node.callee);
}

module.exports = { nameOf, originOf, packageOf, unwrap };
