// Finds the readings of the wall clock that a test cannot replace by injecting a clock.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const n = require("./nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */

/** @param {Module} m @param {t.Node} node */
function readsWall(m, node) {
  if (node.type === "NewExpression") return !node.arguments.length && n.dotted(node.callee) === "Date" && !m.binding(node.callee);
  return n.isCall(node) && n.dotted(node.callee) === "Date.now" && !m.binding(n.receiver(node));
}

/** @param {Module} m */
function readings(m) {
  return m.nodes.filter(
    (node) => readsWall(m, node) && !implementsClock(m, converted(m, node)) && !isFallback(m, converted(m, node)),
  );
}

/** Returns Math.floor(Date.now() / 1000) for the Date.now() in it. @param {Module} m @param {t.Node} node @returns {t.Node} */
function converted(m, node) {
  const parent = m.parent(node);
  const converts =
    n.isMember(parent) ||
    n.isCast(parent) ||
    (parent.type === "BinaryExpression" && parent.operator === "/") ||
    (n.isCall(parent) && (parent.callee === node || /^(floor|round|trunc)$/.test(n.lastName(parent))));
  return converts ? converted(m, parent) : node;
}

/**
 * Whether value is the result of a clock function or method, which a test could replace.
 * @param {Module} m @param {t.Node} value
 */
function implementsClock(m, value) {
  const fn = m.function(value);
  if (!fn || !m.results(fn).includes(value) || fn.params.length) return false;
  const holder = fn.type === "FunctionDeclaration" ? fn : m.parent(fn);
  if (holder.type === "FunctionDeclaration" || holder.type === "VariableDeclarator") {
    const isReplaceable = (/** @type {t.Node} */ use) => !m.isReference(use) && !m.parent(use).type.startsWith("Export");
    return !!holder.id && m.uses(holder.id).some(isReplaceable);
  }
  return !m.nameOf(fn) || CATALOG["clock.clocks"].ends(m.nameOf(fn));
}

/** Whether value is only a default, used when no clock or time was passed in. @param {Module} m @param {t.Node} value */
function isFallback(m, value) {
  const parent = m.parent(value);
  if (parent.type === "AssignmentPattern") return true;
  if (parent.type === "LogicalExpression") return parent.operator !== "&&" && parent.right === value && isGiven(m, parent.left);
  if (parent.type === "AssignmentExpression" && ["??=", "||="].includes(parent.operator)) return isGiven(m, parent.left);
  const choice =
    parent.type === "ConditionalExpression" ? parent : m.above(value, (p) => p.type === "IfStatement" || n.isFunction(p));
  if (choice.type !== "ConditionalExpression" && choice.type !== "IfStatement") return false;
  return lacksClock(m, choice.test) === n.end(value) <= n.end(choice.consequent) && n.start(value) >= n.end(choice.test);
}

/** Whether test is true when no clock or time is given, or undefined if it asks something else. @param {Module} m @param {t.Node} test */
function lacksClock(m, test) {
  let [given, present] = n.withoutNot(test, true);
  if (given.type === "BinaryExpression" && n.EQUALITIES.includes(given.operator) && n.isNullish(given.right)) {
    [given, present] = [given.left, present === (given.operator[0] === "!")];
  }
  return isGiven(m, given) ? !present : undefined;
}

/** Whether node could be a clock or a time that was passed in. @param {Module} m @param {t.Node} node */
function isGiven(m, node) {
  const id = m.binding(node);
  const isOptional = id?.type === "Identifier" && !!id.optional;
  return isOptional || (node.type !== "BinaryExpression" && CATALOG["clock.clocks"].within(n.lastName(node)));
}

module.exports = { readings, readsWall };
