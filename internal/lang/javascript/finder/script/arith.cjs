// Swaps arithmetic and bitwise operators.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const { isUnimportant, controlsLoop } = require("./unimportant.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

/**
 * neutral is the right operand for which there is no mutant: both operations give the same (x + 0), or the original is
 * only a conversion (x | 0).
 * @type {Record<string, {operator: string, sign: string, neutral?: number}>}
 */
const SWAPS = {
  "+": { operator: "arith.math", sign: "-", neutral: 0 },
  "-": { operator: "arith.math", sign: "+", neutral: 0 },
  "*": { operator: "arith.math", sign: "/", neutral: 1 },
  "/": { operator: "arith.math", sign: "*", neutral: 1 },
  "%": { operator: "arith.math", sign: "*" },
  "&": { operator: "arith.bits", sign: "|" },
  "|": { operator: "arith.bits", sign: "&", neutral: 0 },
  "^": { operator: "arith.bits", sign: "&" },
  "<<": { operator: "arith.bits", sign: ">>", neutral: 0 },
  ">>": { operator: "arith.bits", sign: "<<", neutral: 0 },
  ">>>": { operator: "arith.bits", sign: "<<", neutral: 0 },
};
/** Caches whether each sum is a string. Without it, a long sum would take quadratic time. @type {WeakMap<t.Node, boolean>} */
const sums = new WeakMap();

// Operator arith.math, revision 1.
// Swaps + and -, swaps * and /, and turns % into *. Between primitive values it
// fires when the result differs. Strings and constants are left out, as are x + 0
// and x * 1.
//
// Operator arith.bits, revision 1.
// Swaps & and |, swaps << and >>, turns >>> into << and ^ into &. Left out:
// x | 0 and x >>> 0, which only convert.
//
// Operator arith.assign, revision 1.
// Swaps the operator of an assignment such as x += y, as arith.math and
// arith.bits do. The step of a loop is left out: that could only hang.
//
// Operator arith.increment, revision 1.
// Swaps ++ and --. The step of a loop is left out: that could only hang.
/** @param {Sites} sites */
function find(sites) {
  const m = sites.module;
  for (const node of m.all("BinaryExpression")) {
    const swap = swapFor(sites, node, node.operator);
    if (!swap || isConstantExpression(node)) continue;
    const woven = weave.binary(m, node, swap.sign);
    if ("&|".includes(swap.sign) && [node.left, node.right, m.parent(node)].some((near) => near.type === "BinaryExpression")) {
      // & and | differ in precedence, so parentheses must keep the grouping.
      sites.add(swap.operator, node, `((${m.code(node.left)}) ${swap.sign} (${m.code(node.right)}))`, woven);
    } else {
      sites.add(swap.operator, node, swap.sign, woven, { span: m.operator(node) });
    }
  }
  for (const node of m.all("AssignmentExpression")) {
    const swap = swapFor(sites, node, node.operator.slice(0, -1));
    if (!swap) continue;
    const span = m.operator(node);
    // The woven form reads the target twice, so use it only for a or a.b. A longer path would run getters twice.
    if (/^[^.]+(\.[^.]+)?$/.test(n.dotted(node.left)))
      sites.add("arith.assign", node, `${swap.sign}=`, weave.update(m, node, swap.sign), { span });
    else sites.edit("arith.assign", node, [...span, `${swap.sign}=`]);
  }
  for (const node of m.all("UpdateExpression")) {
    const at = node.prefix ? n.start(node) : n.end(node) - 2;
    if (!isUnimportant(sites, node) && !controlsLoop(m, node))
      sites.edit("arith.increment", node, [at, at + 2, node.operator === "++" ? "--" : "++"]);
  }
}

/** @param {Sites} sites @param {t.BinaryExpression | t.AssignmentExpression} node @param {string} sign */
function swapFor(sites, node, sign) {
  const m = sites.module;
  const swap = SWAPS[sign];
  if (
    !swap ||
    (swap.neutral !== undefined && n.number(node.right) === swap.neutral) ||
    isUnimportant(sites, node) ||
    controlsLoop(m, node)
  )
    return undefined;
  return sign === "+" && (isString(m, node.left) || isString(m, node.right)) ? undefined : swap;
}

/**
 * Whether node is a string. Turning its + into - could only give NaN.
 * @param {Module} m @param {n.Maybe} node @returns {boolean}
 */
function isString(m, node) {
  if (node?.type === "BinaryExpression") {
    if (!sums.has(node)) sums.set(node, node.operator === "+" && (isString(m, node.right) || isString(m, node.left)));
    return !!sums.get(node);
  }
  const id = m.binding(node);
  const declared = id?.type === "Identifier" && id.typeAnnotation ? m.code(id.typeAnnotation) : "";
  return (
    n.isText(node) ||
    n.isText(m.initial(node)) ||
    CATALOG["text.variables"].ends(n.lastName(node)) ||
    n.lastName(node) === "slice" ||
    /^:\s*string$/.test(declared)
  );
}

/** Whether node is made of literals only. @param {t.Node} node @returns {boolean} */
function isConstantExpression(node) {
  if (node.type === "BinaryExpression") return isConstantExpression(node.right) && isConstantExpression(node.left);
  return node.type === "UnaryExpression" ? isConstantExpression(node.argument) : n.isLiteral(node);
}

module.exports = { find };
