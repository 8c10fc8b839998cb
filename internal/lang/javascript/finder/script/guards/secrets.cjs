// Finds the places that take a credential out of headers or out of an object.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.sanitiser";
const MASK = /^(\*{3,}|x{4,})$|^\W*(redacted|hidden|filtered)\W*$/i;

/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const stmt of m.all("ExpressionStatement")) {
    if (!strips(stmt) || !g.isFree(stmt)) continue;
    // Under a condition of its own, the site is that condition.
    const condition = m.above(stmt, (p) => p.type === "IfStatement" || n.isFunction(p));
    if (condition.type !== "IfStatement" || !g.hasSiteIn(condition.test)) g.refusal(stmt, () => g.remove(OPERATOR, stmt));
  }
  for (const { properties } of m.all("ObjectPattern"))
    if (properties.at(-1)?.type === "RestElement") for (const property of properties) keepInRest(g, property);
  for (const property of m.all("ObjectProperty")) {
    if (!g.isFree(property)) continue;
    if (hides(m, property)) g.dropProperty(OPERATOR, property);
    else if (n.keyOf(property) === "exclude" && n.children(property.value).some(namesSecret))
      g.replace(OPERATOR, property.value, "[]");
  }
  for (const call of m.calls) {
    const name = n.lastName(call);
    // Mongoose's select("-password") leaves a field out, as omit(user, "password") does.
    const form = name === "select" ? /^-\w+$/ : CATALOG["sanitiser.omitters"].has(name) ? /^[\w-]+$/ : undefined;
    const fields = call.arguments.flatMap((given) => (given.type === "ArrayExpression" ? n.children(given) : [given]));
    for (const field of fields)
      if (form?.test(n.string(field)) && namesSecret(field) && g.isFree(field)) g.replace(OPERATOR, field, '""');
  }
}

/**
 * Whether a property keeps a secret out of a copy or a query's result: `{ ...user, password: "" }`, Prisma's
 * `omit: { password: true }`, or `select: false` on a model's field.
 * @param {Module} m @param {t.ObjectProperty} property
 */
function hides(m, property) {
  const [object, { key, value }] = [m.parent(property), property];
  if (object.type !== "ObjectExpression" || property.computed) return false;
  const holder = m.parent(object);
  const isSecret = (/** @type {string} */ name) =>
    CATALOG["sanitiser.secrets"].ends(name) || CATALOG["sanitiser.fields"].ends(name);
  if (n.keyOf(property) === "select") return n.isBoolean(value, false) && isSecret(n.keyOf(holder));
  if (!isSecret(n.keyOf(property))) return false;
  if (n.keyOf(holder) === "omit") return n.isBoolean(value, true);
  const overrides = object.properties.some((each) => each.type === "SpreadElement" && n.end(each) < n.start(key));
  return overrides && (isMask(value) || (n.isEmpty(value) && !n.isBoolean(value, false)));
}

/** Leaves the password in the rest of `const { password, ...rest } = user`, if nothing else uses it. @param {Guards} g @param {t.Node} property */
function keepInRest(g, property) {
  const m = g.module;
  if (property.type !== "ObjectProperty" || property.computed || !namesSecret(property.key)) return;
  const { key, value, shorthand } = property;
  if (value.type !== "Identifier" || m.uses(value).length || !g.isFree(property)) return;
  const name = JSON.stringify(n.keyOf(property));
  const computed = (/** @type {string} */ code) =>
    `[${m.typed ? `(${code}) as ${name}` : code}]${shorthand ? `: ${value.name}` : ""}`;
  const before = computed(`${weave.FIRE} ? "" : ${name}`);
  g.add(OPERATOR, key, computed('""'), [{ start: n.start(key), end: n.end(key), before, after: "", swap: true }]);
}

/** Whether node is a name, a text or a pattern for a credential. @param {t.Node} node */
function namesSecret(node) {
  return CATALOG["sanitiser.secrets"].within(node.type === "RegExpLiteral" ? node.pattern : n.string(node) || n.lastName(node));
}

/** Whether node is a text that stands for a secret, such as "***". @param {n.Maybe} node */
const isMask = (node) => MASK.test(n.string(node));

/** Whether a statement deletes, empties or masks a credential, or is a loop that deletes several. @param {t.Node} stmt */
function strips(stmt) {
  const isLoop = n.isLoop(stmt);
  const parts = isLoop ? n.walk(stmt) : stmt.type === "ExpressionStatement" ? [stmt.expression] : [];
  const isSecretField = (/** @type {t.Node} */ node) =>
    n.isMember(node) && (!node.computed || !!n.string(node.property)) && namesSecret(node.property);
  return parts.some((part) => {
    if (part.type === "UnaryExpression" && part.operator === "delete")
      return isLoop ? parts.some(namesSecret) : isSecretField(part.argument);
    if (part.type === "AssignmentExpression") {
      // An object that empties a field of its own is only setting itself up.
      const empties =
        (n.isNullish(part.right) || (n.isText(part.right) && n.isEmpty(part.right))) && !n.dotted(part.left).startsWith("this.");
      return !isLoop && isSecretField(part.left) && (empties || isMask(part.right));
    }
    if (!n.isCall(part)) return false;
    const label = `${n.lastName(n.receiver(part))}.${n.lastName(part)}`;
    return CATALOG["sanitiser.header_removers"].has(label) && (isLoop ? parts : part.arguments).some(namesSecret);
  });
}

module.exports = { find, isMask, namesSecret, strips };
