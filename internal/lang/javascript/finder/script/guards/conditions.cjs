// Reads conditions: whether one tells good input from bad, and which of its values is the yes.
"use strict";

const access = require("../access.cjs");
const { grantingValue } = require("../auth.cjs");
const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { isCallers } = require("./owners.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Definitions } from "./definitions.cjs" */

// In a pattern: a dangerous key, "..", a script, a null byte, both line breaks, or a shell's operators.
const HARMFUL =
  /__proto__|\\\.\\\.(?!\\\.)|<script|(java|vb)script[:|)]|\\(0|x00|u0000)(?![\d.-])|^\[(\\r\\n|\\n\\r)\]|\[(?=[^\]]*;)(?=[^\]]*`)[^^]/;

/** Returns the operands of a chain of one operator, or node alone. @param {t.Node} node @param {string} operator @returns {t.Node[]} */
function operands(node, operator) {
  return node.type === "LogicalExpression" && node.operator === operator
    ? [...operands(node.left, operator), ...operands(node.right, operator)]
    : [node];
}

/**
 * Returns the operands of a condition, through &&, || and !, each with its value that helps to give the whole `value`.
 * @param {t.Node} test @param {boolean} value @returns {[t.Node, boolean][]}
 */
function leaves(test, value) {
  const [node, wanted] = n.withoutNot(test, value);
  return node.type === "LogicalExpression" ? [...leaves(node.left, wanted), ...leaves(node.right, wanted)] : [[node, wanted]];
}

/** Returns which result of a function of that name accepts, or undefined if the name does not say. @param {string} name @param {string[]} context */
function yesOfName(name, context) {
  if (CATALOG["auth.secret_comparisons"].has(name) || CATALOG["auth.guard_methods"].has(name)) return true;
  if (CATALOG["verdict.bad_words"].within(name)) return CATALOG["auth.actions"].begins(name) ? undefined : false;
  if (CATALOG["verdict.good_words"].within(name) && !CATALOG["auth.actions"].begins(name))
    return !CATALOG["auth.negations"].within(name);
  return access.meaning(name, context);
}

/** Whether node is a text, list or pattern that names a dangerous key or path. @param {Definitions} definitions @param {Module} m @param {t.Node} node @returns {boolean} */
function isDangerous(definitions, m, node) {
  const id = m.binding(node);
  const loop = id && m.parent(m.parent(m.parent(id)));
  // The variable of a loop stands for each member of its list.
  const isMember = loop?.type === "ForOfStatement" && loop.left === m.statement(id ?? node);
  const value = definitions.resolve(m, isMember ? loop.right : node).node;
  if (value.type === "RegExpLiteral") return HARMFUL.test(value.pattern);
  const list = value.type === "NewExpression" ? n.bare(value.arguments[0]) : value;
  const items = list?.type === "ArrayExpression" ? list.elements : [value];
  return items.some((item) => CATALOG["skip.dangerous_texts"].has(n.string(item)));
}

/** Whether an operand looks for a dangerous key, itself or in a predicate of the project. @param {Definitions} definitions @param {Module} m @param {t.Node} node @returns {boolean | undefined} its value if there is none */
function yesOfKeyTest(definitions, m, node, depth = 2) {
  const dangerous = (/** @type {n.Maybe} */ part) => !!part && isDangerous(definitions, m, part);
  if (node.type === "BinaryExpression") {
    const search = n.isCall(node.left) && n.lastName(node.left) === "indexOf" ? node.left : undefined;
    // indexOf gives -1 if there is none, so the yes is what the comparison makes of that.
    if (search && [n.receiver(search), search.arguments[0]].some(dangerous))
      return n.EQUALITIES.includes(node.operator)
        ? (node.operator[0] === "=") === (n.number(node.right) === -1)
        : node.operator[0] === "<";
    return n.EQUALITIES.includes(node.operator) && [node.left, node.right].some(dangerous) ? node.operator[0] === "!" : undefined;
  }
  if (!n.isCall(node)) return undefined;
  if (CATALOG["skip.searches"].has(n.lastName(node)))
    return [n.receiver(node), node.arguments[0]].some(dangerous) ? false : undefined;
  const isQuantifier = /^(some|every)$/.test(n.lastName(node)) && node.arguments.length > 0;
  const { m: home, node: fn } = definitions.resolve(m, isQuantifier ? node.arguments[0] : node.callee);
  const results = depth > 0 && n.isFunction(fn) ? home.results(fn) : [];
  return results.length === 1 ? combine(results[0], (part) => yesOfKeyTest(definitions, home, part, depth - 1)) : undefined;
}

/** Returns the yes of a whole condition from that of its first operand that has one. @param {t.Node} test @param {(operand: t.Node) => boolean | undefined} yesOf @returns {boolean | undefined} */
function combine(test, yesOf) {
  const [inner, kept] = n.withoutNot(test, true);
  const node = n.core(inner) ?? inner;
  const yes = node.type === "LogicalExpression" ? (combine(node.left, yesOf) ?? combine(node.right, yesOf)) : yesOf(node);
  return yes === undefined ? undefined : yes === kept;
}

/** Returns the value that a condition has without a dangerous key, or undefined if it looks for none. @param {Definitions} definitions @param {Module} m @param {t.Node} test */
const yesOfKeys = (definitions, m, test) => combine(test, (node) => yesOfKeyTest(definitions, m, node));

/** Returns the value that a condition has for good input, or undefined if it is no such check. @param {Definitions} definitions @param {Module} m @param {t.Node} test */
function yesOf(definitions, m, test) {
  return yesOfKeys(definitions, m, test) ?? combine(test, (node) => yesOfInputTest(node) ?? yesOfAccess(node));
}

/** Returns the yes of an operand that checks a value: by its name, against a limit, or for being in a folder. @param {t.Node} node */
function yesOfInputTest(node) {
  if (n.isCall(node)) {
    if (n.lastName(node) === "startsWith" && (isFolder(node.arguments[0]) || isScheme(node.arguments[0]))) return true;
    const pattern = n.receiver(node);
    if (pattern?.type === "RegExpLiteral" && n.lastName(node) === "test" && /^\^(bearer|basic)\b/i.test(pattern.pattern))
      return true;
    if (/Same_?(Origin|Site|Host|Domain)|^isSub(domain|dir|path)|^is(Path)?(Inside|Within)/i.test(n.lastName(node))) return true;
    const isSearch = CATALOG["skip.searches"].has(n.lastName(node));
    return yesOfName(n.lastName(isSearch ? n.receiver(node) : node), n.namesIn(node));
  }
  if (node.type !== "BinaryExpression") return undefined;
  const { left, operator, right } = node;
  const isPlace = (/** @type {t.Node} */ side) => !!n.dotted(side) && CATALOG["skip.places"].ends(n.lastName(side));
  if (n.EQUALITIES.includes(operator) && (isScheme(right) || (isPlace(left) && isPlace(right)))) return operator[0] === "=";
  if (n.isCall(left) && n.lastName(left) === "indexOf" && n.EQUALITIES.includes(operator) && n.number(right) === 0)
    return isFolder(left.arguments[0]) ? operator[0] === "=" : undefined;
  const amount = n.lastName(left);
  const isNamed = (n.isSize(left) || CATALOG["skip.amounts"].ends(amount)) && CATALOG["skip.limits"].within(n.lastName(right));
  // A small number, or a size that is only reached, is more often part of a format than a limit.
  const isLimit = isNamed || (n.isSize(left) && (n.number(right) ?? 0) >= 200);
  return isLimit && (operator === ">" || (operator === ">=" && /depth$/i.test(amount))) ? false : undefined;
}

/** Whether node is the text that an Authorization header must start with. @param {n.Maybe} node */
const isScheme = (node) => /^([bB]earer|Basic) ?$/.test(n.string(node));

/** Whether node is like root or baseDir + path.sep. @param {n.Maybe} node */
const isFolder = (node) => !!node && n.namesIn(node).some((name) => CATALOG["skip.folders"].ends(name));

/** Returns the yes of an operand such as user.isAdmin or doc.owner === me. @param {t.Node} node */
function yesOfAccess(node) {
  if (n.isMember(node)) return access.flagMeaning(n.lastName(node), n.namesIn(node));
  if (node.type !== "BinaryExpression") return undefined;
  const { left, operator, right } = node;
  const isOwn = n.EQUALITIES.includes(operator) && (isCallers(left, right) || isCallers(right, left));
  return isOwn ? operator[0] === "=" : grantingValue(node);
}

/** Returns the `if` that stmt is the whole point of, and the value of its test that leads there. @param {Module} m @param {t.Node} stmt */
function guardOf(m, stmt) {
  const branch = m.parent(stmt).type === "BlockStatement" ? m.parent(stmt) : stmt;
  const parent = m.parent(branch);
  return parent.type === "IfStatement" ? { stmt: parent, test: parent.test, when: parent.consequent === branch } : undefined;
}

/** Whether stmt runs only for input that its guard has found bad. @param {Definitions} definitions @param {Module} m @param {t.Node} stmt */
function isForBadInput(definitions, m, stmt) {
  const guard = guardOf(m, stmt);
  return !!guard && yesOf(definitions, m, guard.test) === !guard.when;
}

module.exports = {
  HARMFUL,
  combine,
  guardOf,
  isForBadInput,
  leaves,
  operands,
  yesOf,
  yesOfAccess,
  yesOfInputTest,
  yesOfKeys,
  yesOfName,
};
