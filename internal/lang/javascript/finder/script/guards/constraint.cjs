// Finds the rules of schemas, and the limits on a body's size.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");
const decorators = require("./decorators.cjs");
const { packageOf } = require("./imports.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.constraint";
// A gigabyte. Fastify wants an integer, so Infinity will not do.
const NO_LIMIT = "1e9";

// Operator refusal.constraint, revision 1.
// Drops one rule of a schema: of zod, Joi, Yup, express-validator,
// class-validator, Mongoose, Sequelize or a JSON schema. z.email() and
// z.enum(…) become z.string(). A limit on a body's size becomes a gigabyte.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const call of m.calls) {
    const owner = n.receiver(call);
    const isRule = [CATALOG["constraint.rules"], CATALOG["constraint.formats"]].some((list) => list.has(n.lastName(call)));
    const library = owner && isRule ? g.definitions.library(m, owner) : "";
    if (owner && library && g.isFree(/** @type {n.Member} */ (n.bare(call.callee)).property))
      g.about(fieldOf(m, call), () => dropRule(g, call, owner, library));
    else if (isRelation(g, call)) g.about(relatedBy(call), () => g.unlink(OPERATOR, call));
  }
  for (const property of m.all("ObjectProperty")) {
    if (m.parent(property).type !== "ObjectExpression") continue;
    if (limitsSize(m, property)) {
      if (g.isFree(property)) g.about(n.keyOf(property), () => g.replace(OPERATOR, property.value, NO_LIMIT));
    } else if (isKeyword(m, property) && g.isFree(property)) {
      g.about(fieldOf(m, property), () => g.dropProperty(OPERATOR, property));
    }
  }
  decorators.findRules(g);
}

/** Whether call is a rule of Joi about several fields. In zod, `and` and `or` combine schemas. @param {Guards} g @param {n.Call} call */
function isRelation(g, call) {
  const callee = n.bare(call.callee);
  if (!n.isMember(callee) || !CATALOG["constraint.relations"].has(n.lastName(call))) return false;
  return g.definitions.library(g.module, callee.object) === "joi" && g.isFree(callee.property);
}

/** Returns the fields that such a rule names. @param {n.Call} call */
const relatedBy = (call) => call.arguments.flatMap((given) => n.walk(given).flatMap((part) => n.string(part) || [])).join(", ");

/** Returns the name of the field or the schema that a rule belongs to. @param {Module} m @param {t.Node} node */
function fieldOf(m, node) {
  let root = node;
  while (n.isCall(root) && n.isCall(n.receiver(root))) root = n.receiver(root) ?? root;
  if (n.isCall(root) && !n.receiver(root) && n.string(root.arguments[0])) return n.string(root.arguments[0]);
  const holder = m.above(
    node,
    (p) => (p.type === "ObjectProperty" && n.keyOf(p) !== "validate") || p.type === "VariableDeclarator",
  );
  return holder.type === "VariableDeclarator" ? n.dotted(holder.id) : n.keyOf(holder);
}

/** @param {Guards} g @param {n.Call} call @param {t.Node} owner @param {string} library */
function dropRule(g, call, owner, library) {
  const m = g.module;
  const name = n.lastName(call);
  // The call is on the library itself, as in z.email(), if no schema has been made yet.
  const root = n.dotted(owner).replace(/\.(iso|coerce)$/, "");
  const isLibrary = !!root && CATALOG["constraint.libraries"].has(packageOf(m, owner).replace(/\/v\d$/, ""));
  if (library === "express-validator") return acceptAll(g, call, owner);
  if (!isLibrary) {
    // Yup's strict only turns off casting.
    if (CATALOG["constraint.rules"].has(name) && !(library === "yup" && name === "strict"))
      g.unlink(OPERATOR, call, library === "yup" && /^(required|defined|oneOf)$/.test(name));
  } else if (library === "zod" && name === "strictObject") {
    g.rename(OPERATOR, call, "object");
  } else if (
    library === "zod" &&
    CATALOG["constraint.formats"].has(name) &&
    (name !== "date" || n.lastName(owner) === "iso") &&
    !isReadAsList(g, call)
  ) {
    g.replace(OPERATOR, call, `${root}.${name === "int" ? "number" : name === "nativeEnum" ? "any" : "string"}()`);
  }
}

/** Whether the members of an enum are read, which a string schema does not have. @param {Guards} g @param {n.Call} call */
function isReadAsList(g, call) {
  const name = g.module.nameOf(call);
  const reads = /^(enum|Enum|options|extract|exclude)$/;
  const holder = g.module.parent(call);
  if (n.isMember(holder)) return reads.test(n.lastName(holder));
  const isRead = (/** @type {t.Node} */ node) =>
    n.isMember(node) && reads.test(n.lastName(node)) && n.lastName(node.object) === name;
  return (
    holder.type === "VariableDeclarator" && g.project.modules.some((each) => each.text.includes(name) && each.nodes.some(isRead))
  );
}

/**
 * Puts a validator that accepts everything in place of one of express-validator's. It cannot just go, since a
 * withMessage after it, or a not before it, belongs to it.
 * @param {Guards} g @param {n.Call} call @param {t.Node} owner
 */
function acceptAll(g, call, owner) {
  const m = g.module;
  const { callee } = call;
  if (!n.isMember(callee) || callee.computed || !CATALOG["constraint.rules"].has(n.lastName(call))) return;
  const accept = `() => ${n.lastName(owner) !== "not"}`;
  const [open, close] = [m.next(n.end(callee)), n.end(call) - 1];
  const method = m.text[open] === "(" ? g.switchMethod(callee, "custom") : [];
  const given = [
    { start: open, end: open + 1, before: `(...(${weave.FIRE} ? [${accept}] : [`, after: "", swap: true },
    { start: close, end: close + 1, before: "]))", after: "", swap: true },
  ];
  g.add(OPERATOR, callee.property, `.custom(${accept})`, method.length ? [...method, ...given] : [], {
    span: [m.after(owner), n.end(call)],
  });
}

/** Whether an option limits the size of a request. @param {Module} m @param {t.ObjectProperty} property */
function limitsSize(m, property) {
  const call = m.above(property, (p) => !/^Object(Expression|Property)$/.test(p.type));
  const isMade = n.isCall(call) || call.type === "NewExpression";
  const key = n.keyOf(property);
  const isAmount = !/^(Object|Array)Expression$|Function/.test(property.value.type);
  // An option that is only handed on is set, and tested, elsewhere.
  return (
    isMade &&
    isAmount &&
    n.lastName(property.value) !== key &&
    [key, `${n.lastName(call)}.${key}`].some(CATALOG["constraint.size_limits"].has)
  );
}

/** Whether a property is a rule in a schema that is written as data. @param {Module} m @param {t.ObjectProperty} property */
function isKeyword(m, property) {
  const [key, object] = [n.keyOf(property), m.parent(property)];
  const isJson = CATALOG["constraint.json_keywords"].has(key);
  const isModel = CATALOG["constraint.model_keywords"].has(key);
  const isValidator = n.keyOf(m.parent(object)) === "validate" && !/^(msg|message|validator)$/.test(key);
  if (!isJson && !isModel && !isValidator) return false;
  const around = Array.from(m.ancestry(property), ([, parent]) => parent);
  const makers = around.filter((p) => n.isCall(p) || p.type === "NewExpression").map(n.lastName);
  if (isValidator)
    return makers.some((name) => /^(define|init|Column)$/.test(name)) && !!n.property(m.parent(m.parent(object)), "type");
  if (makers.some(CATALOG["constraint.models"].has)) {
    const isField = !!n.property(object, "type") || n.lastName(m.parent(object)) === "Prop";
    return isModel && isField && !n.isBoolean(property.value, false);
  }
  const forbids =
    key === "additionalProperties"
      ? n.isBoolean(property.value, false)
      : key !== "required" || n.bare(property.value)?.type === "ArrayExpression";
  const labels = around.map((p) => (p.type === "VariableDeclarator" ? n.dotted(p.id) : n.keyOf(p)));
  // A response's schema shapes what is sent, and one in a decorator only documents.
  if (!isJson || !forbids || labels.some((label) => /respon|reply/i.test(label)) || around.some((p) => p.type === "Decorator"))
    return false;
  const holder = m.parent(object);
  if (n.isCall(holder) && /typebox/.test(m.origin(n.receiver(holder))?.from ?? ""))
    return n.lastName(holder) !== "Object" || holder.arguments[0] !== object;
  const isSchema = /^(string|number|integer|array|object)$/.test(n.string(n.property(object, "type")));
  // An ESLint rule's meta.schema describes its options.
  return (
    isSchema &&
    !labels.includes("meta") &&
    (labels.some((label) => /schema$|^(body|querystring|params)$/i.test(label)) ||
      makers.includes("addSchema") ||
      makers.includes("compile"))
  );
}

module.exports = { find };
