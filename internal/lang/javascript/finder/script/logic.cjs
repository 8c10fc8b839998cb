// Forces conditions, and mutates &&, ||, ??, ?. and !.
"use strict";

const { same } = require("./fingerprint.cjs");
const { inLoopHead, isUnimportant, isOnlyExit, onlyLogs } = require("./unimportant.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Edit, Module } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

/** For each operator, a left operand that makes the result that of the right operand. */
const NEUTRAL = { "&&": "true", "||": "false", "??": "null" };

/** @param {Sites} sites */
function find(sites) {
  const m = sites.module;
  for (const node of m.all("IfStatement", "ConditionalExpression", "WhileStatement", "DoWhileStatement", "ForStatement")) {
    if (!node.test || n.isLiteral(node.test) || isUnimportant(sites, node.test)) continue;
    for (const value of [true, false]) {
      if (isWorthForcing(sites, node, value)) sites.force(`logic.${value}`, node.test, value);
    }
  }
  for (const node of m.all("LogicalExpression")) {
    if (isUnimportant(sites, node) || m.isReference(node) || onlyLogs(node.right)) continue;
    dropOperands(sites, node);
    swap(sites, node);
  }
  for (const node of m.all("OptionalMemberExpression")) dropCheck(sites, node);
  for (const call of m.calls) swapQuantifier(sites, call);
  for (const node of m.all("UnaryExpression")) dropNot(sites, node);
}

// Operator logic.true, revision 1.
// Forces the condition of an if or a conditional expression to be true. It is
// still evaluated, and fires when it is false. A loop's is left out: it would hang.
//
// Operator logic.false, revision 1.
// Forces a condition to be false, a loop's too. It is still evaluated, and
// fires when it is true.
/**
 * Whether forcing node's condition neither hangs a loop nor has the same effect as a refusal's mutant.
 * @param {Sites} sites @param {t.Node} node @param {boolean} value
 */
function isWorthForcing(sites, node, value) {
  if (node.type !== "IfStatement") return node.type === "ConditionalExpression" ? !inLoopHead(sites.module, node) : !value;
  const [taken, lost] = value ? [node.consequent, node.alternate] : [node.alternate, node.consequent];
  const work = n.steps(lost).filter((stmt) => !onlyLogs(stmt) && stmt.type !== "VariableDeclaration");
  const repeats = !taken && work.length > 0 && work.every((stmt) => sites.refusals.has(stmt) && sites.skipped.has(stmt));
  return !repeats && !(lost && isOnlyExit(sites.module, lost));
}

/** Whether evaluating node runs none of the subject's code, and cannot throw. @param {Module} m @param {t.Node} node @returns {boolean} */
function isHarmless(m, node) {
  if (node.type === "UnaryExpression") return ["!", "typeof"].includes(node.operator) && isHarmless(m, node.argument);
  if (node.type === "LogicalExpression" || node.type === "BinaryExpression") {
    const converts =
      node.type === "BinaryExpression" &&
      !["===", "!=="].includes(node.operator) &&
      !(n.EQUALITIES.includes(node.operator) && n.isNullish(node.right));
    return !converts && isHarmless(m, node.left) && isHarmless(m, node.right);
  }
  const id = node.type === "Identifier" && m.binding(node);
  return n.isLiteral(node) || n.dotted(node) === "undefined" || (!!id && n.end(id) < n.start(node) && !m.origin(node));
}

/** @param {Module} m @param {t.LogicalExpression} node */
function continuesChain(m, node) {
  const parent = m.parent(node);
  return parent.type === "LogicalExpression" && parent.operator === node.operator && parent.left === node;
}

/** Returns one side of node with its parentheses, in a form that can take node's place. @param {Module} m @param {t.LogicalExpression} node @param {t.Node} side */
function alone(m, node, side) {
  const code = m.code(side);
  // In `const f = a || (() => {})`, keep the operator: assigned directly, the function would get the name f.
  if (n.isFunction(n.bare(side)) || side.type === "ClassExpression")
    return `${NEUTRAL[node.operator]} ${node.operator} (${code})`;
  return side.extra?.parenthesized || /^(\{|(function|class|async)\b)/.test(code) ? `(${code})` : code;
}

// Operator logic.drop, revision 1.
// Drops one operand of &&, || or ??, so that it is not evaluated, or the check
// that ?. makes.
/** @param {Sites} sites @param {t.LogicalExpression} node */
function dropOperands(sites, node) {
  const m = sites.module;
  const { left, right, operator } = node;
  if (operator === "&&" && inLoopHead(m, node)) return;
  const neutral = operator === "&&";
  const isNew = (/** @type {t.Node} */ side) => operator === "??" || !sites.isForced(side, neutral);
  const neutralise = (/** @type {t.Node} */ side) =>
    operator !== "??" && isHarmless(m, side) ? weave.force(m, side, neutral) : weave.either(m, side, NEUTRAL[operator]);
  if (!(left.type === "LogicalExpression" && left.operator === operator) && isNew(left)) {
    sites.add("logic.drop", node, alone(m, node, right), neutralise(left), { variant: "left" });
  }
  if (!isNew(right) || same(left, right) || sites.refusals.has(right)) return;
  const woven = m.isTested(node) || continuesChain(m, node) ? neutralise(right) : repeatLeft(m, node);
  sites.add("logic.drop", node, alone(m, node, left), woven, { variant: "right" });
}

/**
 * Weaves the dropping of the right operand, by putting the left operand's value in its place.
 * @param {Module} m @param {t.LogicalExpression} node
 */
function repeatLeft(m, { left, right }) {
  return [...weave.through(m, left, "keep"), ...weave.either(m, right, "_naysay().kept()")];
}

// Operator logic.swap, revision 1.
// Swaps && and ||, and every and some.
/** Swaps all operators of a chain such as a && b && c. @param {Sites} sites @param {t.LogicalExpression} node */
function swap(sites, node) {
  const m = sites.module;
  if (node.operator === "??" || continuesChain(m, node) || inLoopHead(m, node) || sites.refusals.has(node.right)) return;
  /** @type {Edit[]} */
  const edits = [];
  for (
    let link = /** @type {t.Node} */ (node);
    link.type === "LogicalExpression" && link.operator === node.operator;
    link = link.left
  ) {
    edits.push([...m.operator(link), node.operator === "&&" ? "||" : "&&"]);
  }
  const text = m.spliced([n.start(node), n.end(node)], ...edits);
  const [old, other] = [m.flat(node), m.flat(node, ...edits)];
  const differs = m.isTested(node) ? `!(${old}) !== !(${other})` : `(${old}) !== (${other})`;
  const woven = m.fitsOneLine(node)
    ? weave.either(m, node, other, isHarmless(m, node) ? `${differs} && ${weave.FIRE}` : weave.FIRE)
    : [];
  sites.add("logic.swap", node, m.parent(node).type === "LogicalExpression" ? `(${text})` : text, woven);
}

/** Turns a?.b into a.b. @param {Sites} sites @param {t.OptionalMemberExpression} node */
function dropCheck(sites, node) {
  const m = sites.module;
  if (!node.optional || node.computed || m.isReference(node.object) || isUnimportant(sites, node)) return;
  const at = m.after(node.object);
  // In TypeScript, a!.b keeps the type checker quiet. But the ! may not start a line.
  const text = m.typed && !/\s/.test(m.text[at - 1]) ? "!." : ".";
  sites.add("logic.drop", node, text, weave.through(m, node.object, "present", `(v) => v.${m.code(node.property)}`), {
    span: [at, at + 2],
  });
}

/** @param {Sites} sites @param {n.Call} call */
function swapQuantifier(sites, call) {
  const m = sites.module;
  const { callee } = call;
  const name = n.lastName(callee);
  if (
    !n.isMember(callee) ||
    callee.computed ||
    !["every", "some"].includes(name) ||
    isUnimportant(sites, call) ||
    inLoopHead(m, call)
  )
    return;
  const other = name === "every" ? "some" : "every";
  const [start, end] = [m.after(callee.object), n.end(callee)];
  const before = `${callee.optional ? "?." : ""}[${weave.FIRE} ? "${other}" : "${name}"]`;
  const woven = /\s/.test(m.text.slice(start, end)) ? [] : [{ start, end, before, after: "", swap: true }];
  sites.add("logic.swap", call, other, woven, { span: [n.start(callee.property), end] });
}

// Operator logic.not, revision 1.
// Drops a "!". Left out before a comparison, which compare.negate turns round.
/** @param {Sites} sites @param {t.UnaryExpression} node */
function dropNot(sites, node) {
  const m = sites.module;
  const parent = m.parent(node);
  if (node.operator !== "!" || (parent.type === "UnaryExpression" && parent.operator === "!")) return;
  const [inner] = n.withoutNot(node, true);
  if (n.isComparison(inner) || n.isLiteral(inner) || isUnimportant(sites, node) || inLoopHead(m, node)) return;
  const operand = node.argument.extra?.parenthesized ? `(${m.code(node.argument)})` : sites.operand(node.argument);
  sites.add("logic.not", node, m.isTested(node) ? operand : `!!${operand}`, weave.through(m, node, "not"));
}

module.exports = { find };
