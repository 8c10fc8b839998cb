// Finds the scopes that are written as objects, as in Prisma, TypeORM, Sequelize and Mongoose.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { isNegated, isOwner, isScope, isState } = require("./owners.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.scope";
const AND = /^\$?and$/i;
const OR = /^\$?or$/i;

/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const property of m.all("ObjectProperty")) {
    const object = m.parent(property);
    const column = object.type === "ObjectExpression" ? columnOf(property) : "";
    const filter = column ? filterAround(m, object) : undefined;
    if (filter && !isNeeded(m, filter, property) && !isNegated(m, property) && g.isFree(property))
      g.about(column, () => g.dropProperty(OPERATOR, property));
  }
  for (const call of m.calls) if (/^findUnique(OrThrow)?$/.test(n.lastName(call)) && g.isFree(call)) widenCompoundKey(g, call);
  for (const stmt of m.all("ExpressionStatement")) {
    const { expression } = stmt;
    if (expression.type !== "AssignmentExpression" || !n.isMember(expression.left)) continue;
    const column = n.lastName(expression.left);
    if (isScope(column, expression.right) && CATALOG["scope.variables"].has(n.lastName(expression.left.object)) && g.isFree(stmt))
      g.about(column, () => g.remove(OPERATOR, stmt));
  }
}

/** Takes the owner out of a key such as userId_teamId. Prisma's findUnique needs all of it, so findFirst is called. @param {Guards} g @param {n.Call} call */
function widenCompoundKey(g, call) {
  const [model, name, filter] = [n.receiver(call), n.lastName(call), n.property(call.arguments[0], "where")];
  for (const compound of model && filter?.type === "ObjectExpression" ? filter.properties : []) {
    const key = n.keyOf(compound);
    const owners = key.split("_").filter((part) => isOwner(part) && n.property(n.property(filter, key), part));
    const column = owners.find((part) => /^user/.test(part)) ?? owners[0];
    if (!model || !column) continue;
    const adapter =
      `(model:any) => ({ ${name}({ where: { ${key}: { ${column}: _, ...parts }, ...others }, ...query }:any) { ` +
      `return model.${name.replace("Unique", "First")}({ ...query, where: { ...others, ...parts } }); } })`;
    g.about(column, () => g.adapt(OPERATOR, model, adapter));
  }
}

/** Returns a property's key, which is "or" for Sequelize's [Op.or]. @param {t.Node} node */
const keyOf = (node) => n.keyOf(node) || (node.type === "ObjectProperty" && n.isMember(node.key) ? n.lastName(node.key) : "");

/** Returns the owner's column that dropping a property sets free, or "". @param {t.ObjectProperty} property */
function columnOf(property) {
  const limits = (/** @type {t.Node} */ part) => part.type === "ObjectProperty" && isScope(n.keyOf(part), part.value);
  if (OR.test(keyOf(property))) return n.keyOf(n.walk(property.value).find(limits));
  if (isState(n.keyOf(property), property.value)) return n.keyOf(property);
  // In { user: { teamId } } the inner condition is the site.
  return limits(property) && !n.walk(property.value).some(limits) ? n.keyOf(property) : "";
}

/**
 * Returns the whole filter of a query, if object is that filter or a part of it that every row must meet.
 * @param {Module} m @param {t.Node} object @returns {t.Node | undefined}
 */
function filterAround(m, object) {
  const holder = m.parent(m.whole(object));
  if (holder.type === "ArrayExpression")
    return AND.test(keyOf(m.parent(holder))) ? filterAround(m, m.parent(m.parent(holder))) : undefined;
  if (holder.type === "VariableDeclarator") return CATALOG["scope.variables"].has(n.dotted(holder.id)) ? object : undefined;
  if (holder.type === "ObjectProperty") {
    const key = keyOf(holder);
    if (CATALOG["scope.keys"].has(key)) return object;
    // Prisma's compound key, such as slug_teamId, needs all its parts.
    const isCompound = key.includes("_") && key.split("_").some((part) => n.property(object, part));
    return OR.test(key) || isCompound || CATALOG["scope.other_keys"].has(key) ? undefined : filterAround(m, m.parent(holder));
  }
  if (!n.isCall(holder) || holder.arguments[0] !== m.whole(object) || !n.receiver(holder)) return undefined;
  const name = n.lastName(holder);
  const isOptions = !!n.property(object, ...CATALOG["scope.keys"].entries);
  // Prisma's update takes one argument, and TypeORM's a filter and the values.
  const isQuery =
    name === "update"
      ? holder.arguments.length > 1 && !n.property(holder.arguments[1], "where")
      : CATALOG["scope.queries"].has(name);
  return isQuery && !isOptions ? object : undefined;
}

/** Whether a query would fail, find less or write something else without a property of its filter. @param {Module} m @param {t.Node} filter @param {t.Node} property */
function isNeeded(m, filter, property) {
  const call = m.above(filter, (p) => n.isCall(p) || n.isStatement(p));
  if (filter.type !== "ObjectExpression" || !n.isCall(call)) return false;
  const name = n.lastName(call);
  // A row that is made because none was found takes its values from the filter.
  if (CATALOG["scope.creating_queries"].has(name) || call.arguments.some((given) => n.property(given, "upsert"))) return true;
  const isAlone = filter.properties.length === 1;
  if (call.arguments[0] === m.whole(filter)) return isAlone && (CATALOG["scope.writes"].has(name) || hasAlternative(m, call));
  const options = m.parent(m.parent(m.whole(filter)));
  const isUnique = call.arguments.length === 1 && call.arguments[0] === options && CATALOG["scope.unique_queries"].has(name);
  if (!isUnique) return n.keyOf(m.parent(options)) === "connectOrCreate";
  // The unique key is taken to be the first condition that is about no owner, or else the first of all.
  const given = filter.properties.filter((each) => each.type !== "ObjectProperty" || !n.isLiteral(each.value));
  const key = given.find((each) => !isOwner(n.keyOf(each)) && !OR.test(keyOf(each))) ?? given[0];
  return !!key && n.start(key) <= n.start(property) && n.end(property) <= n.end(key);
}

/** Whether a call of a query builder is, or is followed by, an orWhere on the same builder. @param {Module} m @param {n.Call} call */
function hasAlternative(m, call) {
  /** @type {(node: n.Maybe) => n.Maybe} */
  const builderOf = (node) => (n.isCall(node) && /where/i.test(n.lastName(node)) ? builderOf(n.receiver(node)) : node);
  const builder = builderOf(call);
  const isSame = (/** @type {n.Maybe} */ other) =>
    other === builder ||
    (!!other && !!n.dotted(other) && n.dotted(other) === n.dotted(builder) && m.function(other) === m.function(call));
  return m.calls.some((other) => /^orWhere/.test(n.lastName(other)) && n.end(other) >= n.end(call) && isSame(builderOf(other)));
}

module.exports = { find, hasAlternative };
