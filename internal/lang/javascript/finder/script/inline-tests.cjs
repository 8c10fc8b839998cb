// Finds tests that are written inside a source file. Their assertions are not refusals of the product, so they get
// no mutants.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const n = require("./nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */

/**
 * Follows an expression back through properties and variables to the import, call or value that it comes from.
 * @param {Module} m @param {n.Maybe} node @returns {n.Maybe}
 */
function sourceOf(m, node) {
  node = n.core(node);
  if (n.isMember(node)) return n.bare(node.object)?.type === "MetaProperty" ? node : sourceOf(m, node.object);
  const id = m.binding(node);
  if (!id || !node) return node;
  const declaration = m.above(id, (p) => p.type === "VariableDeclarator" || n.isStatement(p) || n.isFunction(p));
  if (declaration.type === "ImportDeclaration") return declaration;
  // Only an earlier declaration is followed, so that `var a = b, b = a` ends.
  return declaration.type === "VariableDeclarator" && n.end(declaration) <= n.start(node) ? sourceOf(m, declaration.init) : node;
}

/** Whether an expression comes from `import.meta.vitest`, which is set only for a file's own tests. @param {Module} m @param {n.Maybe} node */
function isTestFlag(m, node) {
  const source = sourceOf(m, node);
  return n.isMember(source) && /^(vitest|rstest)$/.test(n.lastName(source));
}

/** Whether an expression comes from a test runner. @param {Module} m @param {n.Maybe} node */
function isRunner(m, node) {
  const source = sourceOf(m, node);
  if (source?.type === "ImportDeclaration" || source?.type === "ImportExpression")
    return CATALOG["tests.runners"].has(n.string(source.source));
  const imports = n.isCall(source) && (source.callee.type === "Import" || n.dotted(source.callee) === "require");
  return imports ? CATALOG["tests.runners"].has(n.string(source.arguments[0])) : isTestFlag(m, node);
}

/** Whether a condition can have the given value only under a test runner. @param {Module} m @param {n.Maybe} node @param {boolean} value @returns {boolean} */
function meansTesting(m, node, value) {
  node = n.bare(node);
  if (node?.type === "UnaryExpression" && node.operator === "!") return meansTesting(m, node.argument, !value);
  if (node?.type === "LogicalExpression") {
    const sides = [node.left, node.right].map((side) => meansTesting(m, side, value));
    return (node.operator === "&&") === value ? sides.includes(true) : !sides.includes(false);
  }
  if (node?.type === "BinaryExpression" && n.EQUALITIES.includes(node.operator)) {
    return n.isNullish(node.right) && meansTesting(m, node.left, node.operator.startsWith("!") === value);
  }
  return value && isTestFlag(m, node);
}

/** Whether a call hands a function to a test runner, as `it.each(rows)("title", () => {})` does. @param {Module} m @param {n.Call} call */
function declaresTest(m, call) {
  if (!call.arguments.some(n.isFunction)) return false;
  /** @type {n.Maybe} */
  let root = call.callee;
  const names = [];
  for (; n.isMember(root) || (n.isCall(root) && !isRunner(m, root)); root = n.bare(n.isMember(root) ? root.object : root.callee))
    names.push(n.lastName(root));
  names.push(m.origin(root)?.name || n.lastName(root));
  const hasTitle = n.string(call.arguments[0]) !== "";
  if (isRunner(m, root))
    return hasTitle || names.some((name) => CATALOG["tests.declarations"].has(name) || CATALOG["tests.hooks"].has(name));
  // Without an import, a runner's global is recognised only by its name, and by a title as its first argument.
  return hasTitle && root?.type === "Identifier" && !m.binding(root) && CATALOG["tests.declarations"].has(root.name);
}

/** Returns the nodes that are tests, or that only decide whether tests run. @param {Module} m @returns {t.Node[]} */
function inlineTests(m) {
  /** @type {n.Maybe[]} */
  const found = m.calls.filter((call) => declaresTest(m, call));
  for (const node of m.all("IfStatement", "ConditionalExpression")) {
    if (meansTesting(m, node.test, true)) found.push(...(node.alternate ? [node.test, node.consequent] : [node]));
    // An `if (!testing)` with no else is product code: it may refuse to run outside the tests.
    if (node.alternate && meansTesting(m, node.test, false)) found.push(node.test, node.alternate);
  }
  found.push(...m.all("LogicalExpression").filter((node) => node.operator === "&&" && meansTesting(m, node.left, true)));
  return found.filter((node) => node != null);
}

module.exports = { inlineTests };
