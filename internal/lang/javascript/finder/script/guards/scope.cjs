// Finds the conditions that limit a query to one owner or tenant.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { operands } = require("./conditions.cjs");
const { originOf } = require("./imports.cjs");
const { isNegated, isScope } = require("./owners.cjs");
const sql = require("./sql.cjs");
const where = require("./where.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.scope";

// Operator refusal.scope, revision 1.
// Widens a query by dropping its condition on an owner, a tenant or an expiry, or
// on a state such as revoked: in a where object, a query builder's call, a
// filter or an SQL string. The string keeps its parameters: "owner_id = ?"
// becomes "(owner_id = ? OR 1 = 1)".
// Where the condition is one of several alternatives, they all go.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  where.find(g);
  for (const call of m.calls) {
    if (!call.arguments.length || !g.isFree(call)) continue;
    if (!n.receiver(call)) widenComparison(g, call);
    else if (CATALOG["scope.filters"].has(n.lastName(call))) widenFilter(g, call);
    else widenBuilder(g, call);
  }
  sql.find(g);
}

/** Handles a call such as .where("user_id", me) or .where({ user_id: me }). @param {Guards} g @param {n.Call} call */
function widenBuilder(g, call) {
  const m = g.module;
  const [name, [first, ...values]] = [n.lastName(call), call.arguments];
  if (!CATALOG["scope.builders"].has(name) || isNegated(m, call)) return;
  const isColumn = /^[\w.]+$/.test(n.string(first)) && values.length > 0;
  const only = first.type === "ObjectExpression" && first.properties.length === 1 ? first.properties[0] : undefined;
  const column = isColumn ? n.string(first) : n.keyOf(only);
  const value = only?.type === "ObjectProperty" ? only.value : values.at(-1);
  if (!value || !isScope(column, value)) return;
  // Taking out one of knex's alternatives would narrow the query. It reads where(true, …) as 1 = 1.
  if (where.hasAlternative(m, call)) {
    if (/^(and|or)?where$/i.test(name)) g.about(column, () => g.replace(OPERATOR, first, "true"));
  } else if (isColumn && !/^[A-Z]/.test(n.dotted(n.receiver(call)))) {
    // On a model, as in Doc.where(…), the call also makes the query.
    g.about(column, () => g.unlink(OPERATOR, call));
  }
}

/** Handles Drizzle's eq(docs.ownerId, me). Drizzle leaves out a condition that is undefined. @param {Guards} g @param {n.Call} call */
function widenComparison(g, call) {
  const m = g.module;
  const column = comparedColumn(m, call);
  if (!column) return;
  const holder = m.above(
    call,
    (p) => !/^Arrow|^(Conditional|Logical)Expression$|^(Return|Block)Statement$/.test(p.type) && !isCallOf(p, "and"),
  );
  const isWhere = /^(where|push)$/.test(n.isCall(holder) ? n.lastName(holder) : n.keyOf(holder));
  // One in a join is no scope.
  if ((isWhere || holder.type === "ArrayExpression" || holder.type === "VariableDeclarator") && !isNegated(m, call))
    g.about(column, () => g.replace(OPERATOR, call, "undefined"));
}

/** @param {t.Node} node @param {string} name */
const isCallOf = (node, name) => n.isCall(node) && n.dotted(node.callee) === name;

/** Returns the owner's column that a comparison, or one alternative of an or(…), is about. @param {Module} m @param {t.Node} node @returns {string} */
function comparedColumn(m, node, isInside = false) {
  if (!n.isCall(node)) return "";
  if (isCallOf(node, "or") || (isInside && isCallOf(node, "and")))
    return node.arguments.map((given) => comparedColumn(m, given, true)).find(Boolean) ?? "";
  const [column, value] = node.arguments;
  if (!CATALOG["scope.comparisons"].has(n.dotted(node.callee)) || !n.isMember(column) || !value) return "";
  // A field of something imported is another table's column.
  const joins = n.isMember(value) && !!originOf(m, value.object);
  return !joins && isScope(n.lastName(column), value) ? n.lastName(column) : "";
}

/** Handles rows.filter((row) => row.ownerId === me). @param {Guards} g @param {n.Call} call */
function widenFilter(g, call) {
  const [fn] = call.arguments;
  if (!n.isFunction(fn)) return;
  const isField = (/** @type {t.Node} */ side) => n.isMember(side) && n.dotted(side.object) === n.parameters(fn)[0];
  for (const part of g.module.results(fn).flatMap((result) => operands(result, "&&"))) {
    if (part.type !== "BinaryExpression" || !/^===?$/.test(part.operator)) continue;
    const [field, value] = isField(part.left) ? [part.left, part.right] : [part.right, part.left];
    if (isField(field) && isScope(n.lastName(field), value) && g.isFree(part))
      g.about(n.lastName(field), () => g.decide(OPERATOR, part, true));
  }
}

module.exports = { find };
