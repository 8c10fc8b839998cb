// Reads the schemas that are written as data: JSON schemas, and those of Mongoose, Sequelize and express-validator.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");
const { routeOf } = require("./routes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

/** Whether a property is a rule in a schema that is written as data. @param {Module} m @param {t.ObjectProperty} property */
function isKeyword(m, property) {
  const [key, object] = [n.keyOf(property), m.parent(property)];
  const isJson = CATALOG["constraint.json_keywords"].has(key);
  const isModel = CATALOG["constraint.model_keywords"].has(key);
  const isValidator = n.keyOf(m.parent(object)) === "validate" && !/^(msg|message|validator|notNull)$/.test(key);
  if (n.lastName(m.parent(m.parent(m.parent(object)))) === "checkSchema")
    return CATALOG["constraint.rules"].has(key) || CATALOG["constraint.validators"].has(key);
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
  // Under these, a rule that is dropped may refuse more.
  if (labels.some((label) => /^(not|if|oneOf)$/.test(label))) return false;
  const holder = m.parent(object);
  if (n.isCall(holder) && /typebox/.test(m.origin(n.receiver(holder))?.from ?? ""))
    return n.lastName(holder) !== "Object" || holder.arguments[0] !== object;
  const type = n.property(object, "type");
  const isSchema =
    /^(string|number|integer|array|object)$/.test(n.string(type?.type === "ArrayExpression" ? type.elements[0] : type)) ||
    !!n.property(object, "properties");
  // An ESLint rule's meta.schema describes its options.
  return (
    isSchema &&
    !labels.includes("meta") &&
    (labels.some((label) => /schema$|^(body|querystring|params)$/i.test(label)) ||
      makers.includes("addSchema") ||
      makers.includes("compile"))
  );
}

/** Whether a property is a rule in a table of fields, as in `rules = { size: { max: 50 } }` of ThinkJS and Egg. @param {Module} m @param {t.ObjectProperty} property */
function isRule(m, property) {
  const { value } = property;
  if (!CATALOG["constraint.table_rules"].has(n.keyOf(property)) || value.type === "ObjectExpression" || n.isBoolean(value, false))
    return false;
  const field = m.parent(m.parent(property));
  const table = m.above(field, (p) => !/^Object(Expression|Property)$/.test(p.type));
  const name =
    table.type === "AssignmentExpression"
      ? n.lastName(table.left)
      : table.type === "VariableDeclarator"
        ? n.dotted(table.id)
        : "";
  return (
    field.type === "ObjectProperty" &&
    (/(^r|R)ules?$/.test(name) || (n.isCall(table) && /ctx\.(validate|verifyParams)$/.test(n.dotted(table.callee))))
  );
}

/** Whether a property is the `properties` of a body's schema that has no rule but their types. @param {Module} m @param {t.ObjectProperty} property */
function onlyGivesTypes(m, property) {
  const schema = m.parent(property);
  const body = m.parent(schema);
  if (n.keyOf(property) !== "properties" || n.keyOf(body) !== "body" || n.keyOf(m.parent(m.parent(body))) !== "schema")
    return false;
  const keys = n.walk(schema).map(n.keyOf);
  return (
    n.walk(property).some((part) => n.keyOf(part) === "type") &&
    !keys.some((key) => key === "default" || CATALOG["constraint.json_keywords"].has(key))
  );
}

/**
 * Finds the Fastify routes whose schema is defined elsewhere. With attachValidation, Fastify still converts values
 * and fills in defaults, but runs the handler for a request that does not fit.
 * @param {Guards} g
 */
function findRouteSchemas(g) {
  const m = g.module;
  for (const property of m.all("ObjectProperty")) {
    const options = m.parent(property);
    const call = m.parent(options);
    if (n.keyOf(property) !== "schema" || !n.isCall(call) || n.property(options, "attachValidation")) continue;
    const hasHandler = options.type === "ObjectExpression" && options.properties.some((each) => n.keyOf(each) === "handler");
    const isRoute =
      CATALOG["auth.route_methods"].has(n.lastName(call)) && call.arguments[1] === options && call.arguments.length === 3;
    const schema = g.definitions.resolve(m, property.value).node;
    const parts = Array.from(CATALOG["attachment.request_parts"].entries).flatMap((key) => n.property(schema, key) ?? []);
    const isElsewhere = (/** @type {t.Node} */ part) =>
      schema !== property.value || !!n.dotted(part) || !!n.property(part, "$ref");
    if (!(isRoute || hasHandler) || !parts.some(isElsewhere) || !g.isFree(property)) continue;
    const woven = weave.around(
      m,
      [n.start(property), n.end(property)],
      `...(${weave.FIRE} ? { attachValidation: true } : {}), `,
      "",
    );
    g.about(routeOf(m, property), () =>
      g.add("refusal.attachment", property, `attachValidation: true, ${m.code(property)}`, [woven]),
    );
  }
}

module.exports = { findRouteSchemas, isKeyword, isRule, onlyGivesTypes };
