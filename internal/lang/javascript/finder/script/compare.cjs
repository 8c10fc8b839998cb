// Negates comparisons, and moves their boundaries.
"use strict";

const { same } = require("./fingerprint.cjs");
const { inLoopHead, isUnimportant } = require("./unimportant.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

/** @type {Record<string, string>} */
const OPPOSITES = { "===": "!==", "!==": "===", "==": "!=", "!=": "==" };
/** @type {Record<string, string>} */
const SHIFTED = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

// Operator compare.negate, revision 1.
// Negates a comparison: === and !== trade places, as do == and !=. An ordering,
// "in" or instanceof gets a "!", since a >= b is not the opposite of a < b for NaN.
//
// Operator compare.boundary, revision 1.
// Moves the boundary of a comparison: < and <= trade places, as do > and >=.
// Between primitive values it fires when they are equal. Left out where a tie
// cannot matter, and where the result would be constant, as in s.length >= 0.
/** @param {Sites} sites */
function find(sites) {
  const m = sites.module;
  for (const node of m.all("BinaryExpression")) {
    if (!n.isComparison(node) || isUnimportant(sites, node)) continue;
    const span = m.operator(node);
    if (!inLoopHead(m, node)) {
      const woven = weave.through(m, node, "not");
      if (OPPOSITES[node.operator]) sites.add("compare.negate", node, OPPOSITES[node.operator], woven, { span });
      else sites.add("compare.negate", node, `!(${m.code(node)})`, woven);
    }
    const sign = SHIFTED[node.operator];
    if (sign && !tieCannotMatter(m, node)) sites.add("compare.boundary", node, sign, weave.binary(m, node, sign), { span });
  }
}

/**
 * Whether moving the boundary would be an equivalent or a trivial mutant.
 * @param {Module} m @param {t.BinaryExpression} node
 */
function tieCannotMatter(m, node) {
  const { left, right, operator } = node;
  const [low, high] = operator[0] === "<" ? [left, right] : [right, left];
  if (operator.length === 1 ? n.number(low) === 0 && n.isSize(high) : n.number(high) === 0 && n.isSize(low)) return true;
  // In a minimum or a maximum, a tie gives the same value either way.
  const areOperands = (/** @type {t.Node} */ a, /** @type {t.Node} */ b) =>
    (same(a, left) && same(b, right)) || (same(a, right) && same(b, left));
  const parent = m.parent(node);
  if (parent.type === "ConditionalExpression") return parent.test === node && areOperands(parent.consequent, parent.alternate);
  const body = parent.type === "IfStatement" && !parent.alternate ? n.steps(parent.consequent) : [];
  const value = body.length === 1 ? n.valueOf(body[0]) : undefined;
  return value?.type === "AssignmentExpression" && value.operator === "=" && areOperands(value.left, value.right);
}

module.exports = { find };
