// Finds the rules of schemas, and the limits on a body's size.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");
const decorators = require("./decorators.cjs");
const { packageOf } = require("./imports.cjs");
const { isKeyword, isRule, onlyGivesTypes } = require("./keywords.cjs");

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
// Also drops the audience or the issuer that a token is verified against.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const call of m.calls) {
    const owner = n.receiver(call);
    const isKnown = ["rules", "formats", "validators"].some((list) => CATALOG[`constraint.${list}`].has(n.lastName(call)));
    const library = owner && isKnown && !isCondition(m, call) ? g.definitions.library(m, owner) : "";
    if (owner && library && g.isFree(/** @type {n.Member} */ (n.bare(call.callee)).property))
      g.about(fieldOf(m, call), () => dropRule(g, call, owner, library));
    else if (isRelation(g, call)) g.about(relatedBy(call), () => g.unlink(OPERATOR, call));
  }
  for (const property of m.all("ObjectProperty")) {
    if (m.parent(property).type !== "ObjectExpression") continue;
    if (limitsSize(m, property)) {
      if (g.isFree(property)) g.about(n.keyOf(property), () => g.replace(OPERATOR, property.value, NO_LIMIT));
    } else if (
      (isKeyword(m, property) ||
        (!g.isView && isRule(m, property)) ||
        isSafeOption(m, property) ||
        onlyGivesTypes(m, property) ||
        isClaim(m, property)) &&
      g.isFree(property)
    ) {
      g.about(fieldOf(m, property), () => g.dropProperty(OPERATOR, property));
    } else {
      openSharedSchema(g, property);
    }
  }
  decorators.findRules(g);
}

/** Lets any value into a field of z.object whose schema is defined elsewhere. What fits is still converted. @param {Guards} g @param {t.ObjectProperty} property */
function openSharedSchema(g, property) {
  const m = g.module;
  const maker = m.parent(m.parent(property));
  const zod = n.isCall(maker) && /^(object|strictObject)$/.test(n.lastName(maker)) ? n.receiver(maker) : undefined;
  if (!zod || !n.dotted(zod) || !/^zod\b/.test(packageOf(m, zod)) || property.shorthand) return;
  let root = property.value;
  while (n.isCall(root) && /^(optional|nullable|nullish)$/.test(n.lastName(root)))
    root = /** @type {t.Expression} */ (n.receiver(root) ?? root.callee);
  if (n.dotted(root) && g.isFree(property) && !isDiscriminator(m, property.value))
    g.about(n.keyOf(property), () => g.adapt(OPERATOR, property.value, `(schema:any) => schema.or(${n.dotted(zod)}.any())`));
}

/** Whether a property turns on a protection that is off without it, as a cookie's httpOnly does. @param {Module} m @param {t.ObjectProperty} property */
function isSafeOption(m, property) {
  // These libraries make a cookie httpOnly unless they are told not to.
  const isDefault = /["'](@koa\/|koa|(express|cookie|iron)-session|@fastify\/session)|\bctx\.cookies\b/.test(m.text);
  return (
    CATALOG["constraint.safe_options"].has(n.keyOf(property)) &&
    n.isBoolean(property.value, true) &&
    !(isDefault && n.keyOf(property) === "httpOnly")
  );
}

/** Whether a rule only chooses which other rules apply, as in Joi's when(…, { is }) and express-validator's if(…). @param {Module} m @param {n.Call} call */
function isCondition(m, call) {
  return Array.from(m.ancestry(call)).some(
    ([child, parent]) => n.keyOf(parent) === "is" || (n.isCall(parent) && n.lastName(parent) === "if" && parent.callee !== child),
  );
}

/** Whether a property says what a token must claim, as in jwt.verify(token, key, { audience }). @param {Module} m @param {t.ObjectProperty} property */
function isClaim(m, property) {
  const call = m.parent(m.parent(property));
  return CATALOG["constraint.claims"].has(n.keyOf(property)) && n.isCall(call) && /verify/i.test(n.lastName(call));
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
  if (library === "express-validator") {
    if (!CATALOG["constraint.formats"].has(name)) acceptAll(g, call, owner, `() => ${n.lastName(owner) !== "not"}`);
  } else if (!isLibrary) {
    // Yup's strict only turns off casting, and the pattern of a Joi object allows more keys.
    const isLenient = library === "yup" ? name === "strict" : name === "pattern" && n.isCall(call.arguments[1]);
    if (!CATALOG["constraint.rules"].has(name) || isLenient) return;
    if (library === "joi" && /^(message|rule|warn)$/.test(n.lastName(m.parent(call))) && n.isMember(m.parent(call)))
      acceptAll(g, call, owner, "(value) => value");
    else g.unlink(OPERATOR, call, library === "yup" && /^(required|defined|oneOf)$/.test(name));
  } else if (library === "zod" && name === "strictObject") {
    g.rename(OPERATOR, call, "object");
  } else if (
    library === "zod" &&
    CATALOG["constraint.formats"].has(name) &&
    (name !== "date" || n.lastName(owner) === "iso") &&
    !isReadAsList(g, call) &&
    !isDiscriminator(m, call)
  ) {
    g.replace(OPERATOR, call, `${root}.${name === "int" ? "number" : name === "nativeEnum" ? "any" : "string"}()`);
  }
}

/** Whether a schema is the field by which a union tells its members apart. zod needs its values. @param {Module} m @param {t.Node} schema */
function isDiscriminator(m, schema) {
  const key = n.keyOf(m.parent(schema));
  return m.calls.some((union) => n.lastName(union) === "discriminatedUnion" && n.string(union.arguments[0]) === key);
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
 * Puts custom(accept) in place of a rule. The rule cannot just go, since a message after it, or a not before it,
 * belongs to it.
 * @param {Guards} g @param {n.Call} call @param {t.Node} owner @param {string} accept
 */
function acceptAll(g, call, owner, accept) {
  const m = g.module;
  const { callee } = call;
  if (!n.isMember(callee) || callee.computed) return;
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
    (n.lastName(property.value) !== key || /(^|\.)(config|settings)\./.test(n.dotted(property.value))) &&
    [key, `${n.lastName(call)}.${key}`].some(CATALOG["constraint.size_limits"].has)
  );
}

module.exports = { find };
