// Queries about a single syntax node, which need no knowledge of its parents or its file.
"use strict";

const { CATALOG } = require("./catalog.cjs");

/** @import * as t from "@babel/types" */
/** @typedef {t.Node | null | undefined} Maybe */
/** @typedef {t.CallExpression | t.OptionalCallExpression} Call */
/** @typedef {t.MemberExpression | t.OptionalMemberExpression} Member */
/** @typedef {t.TSAsExpression | t.TSSatisfiesExpression | t.TSNonNullExpression | t.TSTypeAssertion | t.TypeCastExpression} Cast */

const FUNCTIONS = /^(FunctionDeclaration|(Arrow)?FunctionExpression|ObjectMethod|Class(Private)?Method)$/;
const CASTS = /^(TS(As|Satisfies|NonNull)Expression|TSTypeAssertion|TypeCastExpression)$/;
const ORDERINGS = ["<", "<=", ">", ">="];
const EQUALITIES = ["===", "!==", "==", "!="];

/** @param {t.Node | t.Comment} node */
const start = (node) => node.start ?? 0;
/** @param {t.Node | t.Comment} node */
const end = (node) => node.end ?? 0;

/** @param {Maybe} node @returns {node is Call} */
const isCall = (node) => node?.type === "CallExpression" || node?.type === "OptionalCallExpression";
/** @param {Maybe} node @returns {node is Member} */
const isMember = (node) => node?.type === "MemberExpression" || node?.type === "OptionalMemberExpression";
/** @param {Maybe} node @returns {node is t.Function} */
const isFunction = (node) => FUNCTIONS.test(node?.type ?? "");
/** @param {Maybe} node @returns {node is Cast} */
const isCast = (node) => CASTS.test(node?.type ?? "");
/** @param {Maybe} node @returns {node is t.Loop} */
const isLoop = (node) => /^(For(In|Of)?|(Do)?While)Statement$/.test(node?.type ?? "");
/** @param {t.Node} node */
const isStatement = (node) => /(Statement|Declaration)$/.test(node.type);
/** @param {Maybe} node */
const isLiteral = (node) => /^(String|Numeric|BigInt|Boolean|Null)Literal$/.test(node?.type ?? "");
/** @param {Maybe} node */
const isComparison = (node) =>
  node?.type === "BinaryExpression" && [...ORDERINGS, ...EQUALITIES, "in", "instanceof"].includes(node.operator);

/** Looks through casts. @param {Maybe} node @returns {Maybe} */
const bare = (node) => (isCast(node) ? bare(node.expression) : node);

/** Looks through casts, `await` and `void`. @param {Maybe} node @returns {Maybe} */
function core(node) {
  node = bare(node);
  const wraps = node?.type === "AwaitExpression" || (node?.type === "UnaryExpression" && node.operator === "void");
  return wraps ? core(/** @type {t.AwaitExpression} */ (node).argument) : node;
}

/** @param {Maybe} node */
function string(node) {
  node = bare(node);
  if (node?.type === "TemplateLiteral" && !node.expressions.length) return node.quasis[0].value.cooked ?? "";
  return node?.type === "StringLiteral" ? node.value : "";
}

/** @param {Maybe} node @returns {number | undefined} */
function number(node) {
  node = bare(node);
  if (node?.type === "UnaryExpression" && node.operator === "-") {
    const value = number(node.argument);
    return value && -value;
  }
  return node?.type === "NumericLiteral" ? node.value : undefined;
}

/** @param {Maybe} node @param {boolean} value */
function isBoolean(node, value) {
  node = bare(node);
  return node?.type === "BooleanLiteral" && node.value === value;
}

/** @param {Maybe} node */
function isNullish(node) {
  node = bare(node);
  if (node?.type === "UnaryExpression") return node.operator === "void" && isLiteral(node.argument);
  return !node || node.type === "NullLiteral" || dotted(node) === "undefined";
}

/** Whether node is nothing, false, 0, or an empty string, array or object. @param {Maybe} node */
function isEmpty(node) {
  node = bare(node);
  if (node?.type === "ArrayExpression") return !node.elements.length;
  if (node?.type === "ObjectExpression") return !node.properties.length;
  return isNullish(node) || (isLiteral(node) && !(/** @type {t.StringLiteral} */ (node).value));
}

/** Whether node is plainly a string. @param {Maybe} node @returns {boolean} */
function isText(node) {
  node = bare(node);
  if (node?.type === "BinaryExpression") return node.operator === "+" && (isText(node.right) || isText(node.left));
  if (node?.type === "ConditionalExpression") return isText(node.consequent) || isText(node.alternate);
  if (isCall(node)) return CATALOG["text.makers"].has(lastName(node));
  return node?.type === "StringLiteral" || node?.type === "TemplateLiteral";
}

/** @param {Maybe} node */
const isSize = (node) => isMember(node) && ["length", "size"].includes(lastName(node));

/** Returns the b of a.b, a.b(), new a.b(), a["b"], a.#b and b[i]. @param {Maybe} node @returns {string} */
function lastName(node) {
  node = core(node);
  if (node?.type === "Identifier") return node.name;
  if (node?.type === "PrivateName") return node.id.name;
  if (isMember(node)) return node.computed ? string(node.property) || lastName(node.object) : lastName(node.property);
  return isCall(node) || node?.type === "NewExpression" ? lastName(node.callee) : "";
}

/** Returns "a.b.c" for that expression, and "" for any other kind. @param {Maybe} node @returns {string} */
function dotted(node) {
  node = bare(node);
  if (isMember(node)) {
    const base = node.computed ? "" : dotted(node.object);
    return base && `${base}.${lastName(node.property)}`;
  }
  return node?.type === "ThisExpression" ? "this" : node?.type === "Identifier" ? node.name : "";
}

/** Returns the a of a.b(). @param {Call} call */
function receiver(call) {
  const callee = bare(call.callee);
  return isMember(callee) ? callee.object : undefined;
}

/** @param {Maybe} node */
function keyOf(node) {
  if (!node || !("key" in node)) return "";
  return "computed" in node && node.computed ? string(node.key) : string(node.key) || lastName(node.key);
}

/** Returns the value that an object literal has under one of the keys. @param {Maybe} node @param {string[]} keys */
function property(node, ...keys) {
  node = bare(node);
  const found = node?.type === "ObjectExpression" ? node.properties.find((p) => keys.includes(keyOf(p))) : undefined;
  return found?.type === "ObjectProperty" ? found.value : undefined;
}

/** Returns the statements of a branch or a body. @param {Maybe} node @returns {t.Node[]} */
const steps = (node) => (node?.type === "BlockStatement" ? node.body : node ? [node] : []);

/**
 * Returns the expression that a statement evaluates or returns. Given an expression, such as an arrow's body, it
 * returns that.
 * @param {t.Node} node @returns {Maybe}
 */
function valueOf(node) {
  if (node.type === "ExpressionStatement") return node.expression;
  return node.type === "ReturnStatement" ? node.argument : isStatement(node) ? undefined : node;
}

/** Turns `!x` being true into x being false. @param {t.Node} node @param {boolean} value @returns {[t.Node, boolean]} */
const withoutNot = (node, value) =>
  node.type === "UnaryExpression" && node.operator === "!" ? withoutNot(node.argument, !value) : [node, value];

/** @param {t.Function} fn */
function parameters(fn) {
  const names = fn.params.map((given) => {
    const p = given.type === "TSParameterProperty" ? given.parameter : given;
    return dotted(p.type === "AssignmentPattern" ? p.left : p);
  });
  return names[0] === "this" ? names.slice(1) : names;
}

/** Whether node is only there for the type checker. @param {t.Node} node */
function isTypeOnly(node) {
  if ("declare" in node && node.declare) return true;
  if (node.type.startsWith("TS"))
    return (
      !isCast(node) &&
      !/^TS(Module(Declaration|Block)|ParameterProperty|ExportAssignment|InstantiationExpression)$/.test(node.type)
    );
  return /^(Declare|Type(Annotation|Alias|Parameter)|Interface|OpaqueType)/.test(node.type);
}

/** Returns node's children, without those that are only types. @param {t.Node} node */
function children(node) {
  /** @type {t.Node[]} */
  const found = [];
  for (const value of Object.values(node)) {
    if (typeof value !== "object") continue;
    for (const part of Array.isArray(value) ? value : [value]) {
      if (typeof part?.type === "string" && !isTypeOnly(part)) found.push(part);
    }
  }
  return found;
}

/**
 * Returns node and its descendants. It does not descend into those for which `closed` is true.
 * @param {t.Node} node @param {(node: t.Node) => boolean} [closed]
 */
function walk(node, closed) {
  const found = [node];
  for (const next of found) {
    if (next === node || !closed?.(next)) for (const child of children(next)) found.push(child);
  }
  return found;
}

/** @param {t.Node} node */
const namesIn = (node) => walk(node, isFunction).map(lastName).filter(Boolean);

module.exports = {
  EQUALITIES,
  bare,
  children,
  core,
  dotted,
  end,
  isBoolean,
  isCall,
  isCast,
  isComparison,
  isEmpty,
  isFunction,
  isLiteral,
  isLoop,
  isMember,
  isNullish,
  isSize,
  isStatement,
  isText,
  keyOf,
  lastName,
  namesIn,
  number,
  parameters,
  property,
  receiver,
  start,
  steps,
  string,
  valueOf,
  walk,
  withoutNot,
};
