// Finds the conditions that limit a query to one owner or tenant.
"use strict";

const { CATALOG, words } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");
const { operands } = require("./conditions.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.scope";
// A column that is compared with a parameter: ?, $1, :name, @name or ${…}.
const CONDITION =
  /(?<![\w."$])(?:(?:\w+|"\w+")\.)?(\w+|"\w+")\s*=\s*(?:\?\d*|\$\d+(?:::\w+)?|[:@$]\w+|\$\{[^{}]*\}|'\$\{[^{}]*\}')/g;

// Operator refusal.scope, revision 1.
// Widens a query by dropping its condition on an owner or a tenant: in a where
// object, a query builder's call, a filter or an SQL string. The string keeps
// its parameters: "owner_id = ?" becomes "(owner_id = ? OR 1 = 1)".
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const property of m.all("ObjectProperty")) {
    const key = n.keyOf(property);
    const object = m.parent(property);
    if (!isOwner(key) || n.isLiteral(property.value) || object.type !== "ObjectExpression" || !isFilter(m, object)) continue;
    // In { user: { teamId } } the inner condition is the site.
    const isNested = n.walk(property.value).some((part) => part.type === "ObjectProperty" && isOwner(n.keyOf(part)));
    if (!isNested && !isOnlyKey(m, object) && g.isFree(property)) g.about(key, () => g.dropProperty(OPERATOR, property));
  }
  for (const stmt of m.all("ExpressionStatement")) {
    const target = stmt.expression.type === "AssignmentExpression" ? stmt.expression.left : undefined;
    if (
      n.isMember(target) &&
      isOwner(n.lastName(target)) &&
      CATALOG["scope.variables"].has(n.dotted(target.object)) &&
      g.isFree(stmt)
    )
      g.about(n.lastName(target), () => g.remove(OPERATOR, stmt));
  }
  for (const call of m.calls) widenCall(g, call);
  for (const text of m.all("StringLiteral", "TemplateLiteral")) widenText(g, text);
}

/** Whether a field's name is like ownerId, tenant_id or user. @param {string} name */
function isOwner(name) {
  return CATALOG["scope.owners"].has(
    words(name.split(".").at(-1) ?? "")
      .join("_")
      .replace(/_(id|uuid)$/, ""),
  );
}

/** Whether an object literal says which rows a query is about. @param {Module} m @param {t.Node} object @returns {boolean} */
function isFilter(m, object) {
  const holder = m.parent(m.whole(object));
  if (holder.type === "ArrayExpression")
    return /^(AND|\$and)$/.test(n.keyOf(m.parent(holder))) && isFilter(m, m.parent(m.parent(holder)));
  if (holder.type === "VariableDeclarator") return CATALOG["scope.variables"].has(n.dotted(holder.id));
  if (holder.type === "ObjectProperty") {
    const key = n.keyOf(holder);
    // Under a negation, dropping a condition narrows. A compound key such as userId_teamId needs all its parts.
    return (
      CATALOG["scope.keys"].has(key) ||
      (!/^(\$?(not|or|nor)|none|every|data|select|include)$|id_/i.test(key) && isFilter(m, m.parent(holder)))
    );
  }
  const isOptions = !!n.property(object, ...CATALOG["scope.keys"].entries);
  return (
    n.isCall(holder) &&
    holder.arguments[0] === m.whole(object) &&
    !!n.receiver(holder) &&
    !isOptions &&
    CATALOG["scope.queries"].has(n.lastName(holder))
  );
}

/** Whether an object has the only key of a lookup that needs one, so that the query would fail without it. @param {Module} m @param {t.ObjectExpression} object */
function isOnlyKey(m, object) {
  const call = m.above(object, n.isCall);
  return (
    object.properties.length === 1 &&
    n.keyOf(m.parent(object)) === "where" &&
    n.isCall(call) &&
    call.arguments.length === 1 &&
    CATALOG["scope.unique_queries"].has(n.lastName(call))
  );
}

/** @param {Guards} g @param {n.Call} call */
function widenCall(g, call) {
  const m = g.module;
  const [name, [first, second]] = [n.lastName(call), call.arguments];
  if (second && /^[\w.]+$/.test(n.string(first)) && isOwner(n.string(first)) && CATALOG["scope.builders"].has(name)) {
    if (n.receiver(call) && g.isFree(call)) g.about(n.string(first), () => g.unlink(OPERATOR, call));
  } else if (
    second &&
    !n.receiver(call) &&
    CATALOG["scope.comparisons"].has(name) &&
    n.isMember(first) &&
    isOwner(n.lastName(first))
  ) {
    // Drizzle leaves out a condition that is undefined. One in a join, or under or(), is no scope.
    const holder = m.above(call, (p) => !n.isFunction(p) && !(n.isCall(p) && n.lastName(p) === "and"));
    const isWhere =
      (n.isCall(holder) ? n.lastName(holder) : n.keyOf(holder)) === "where" ||
      holder.type === "ArrayExpression" ||
      holder.type === "VariableDeclarator";
    if (isWhere && g.isFree(call)) g.about(n.lastName(first), () => g.replace(OPERATOR, call, "undefined"));
  } else if (CATALOG["scope.filters"].has(name) && n.isFunction(first)) {
    const item = n.parameters(first)[0];
    for (const part of m.results(first).flatMap((result) => operands(result, "&&"))) {
      if (part.type !== "BinaryExpression" || !/^===?$/.test(part.operator) || [part.left, part.right].some(n.isLiteral))
        continue;
      const field = [part.left, part.right].find(
        (side) => n.isMember(side) && n.dotted(side.object) === item && isOwner(n.lastName(side)),
      );
      if (field && g.isFree(part)) g.about(n.lastName(field), () => g.decide(OPERATOR, part, true));
    }
  }
}

/** @param {Guards} g @param {t.StringLiteral | t.TemplateLiteral} text */
function widenText(g, text) {
  const m = g.module;
  const holder = m.parent(text);
  const node = holder.type === "TaggedTemplateExpression" ? holder : text;
  // The quotes are blanked, so that they are not taken for those of a column.
  const code = text.type === "StringLiteral" ? ` ${m.code(text).slice(1, -1)} ` : m.code(node);
  const isClause = n.isCall(holder) && CATALOG["scope.clauses"].has(n.lastName(holder)) && holder.arguments[0] === text;
  if (!code.includes("=") || (holder.type === "ObjectProperty" && holder.key === text) || holder.type === "JSXAttribute") return;
  for (const match of code.matchAll(CONDITION)) {
    const keyword = code
      .slice(0, match.index)
      .match(/\b(where|set|on|select|values)\b/gi)
      ?.at(-1)
      ?.toLowerCase();
    const isInWhere = keyword ? keyword === "where" : isClause || /^.\s*AND\b/.test(code);
    const column = match[1].replaceAll('"', "");
    if (!isInWhere || !isOwner(column) || !g.isFree(node)) continue;
    const start = n.start(node) + match.index;
    const span = /** @type {[number, number]} */ ([start, start + match[0].length]);
    const wider = `(${match[0]} OR 1 = 1)`;
    // The woven copy must add no line, so its line breaks become escapes. That cannot be done inside ${…}.
    const copy = m.spliced([n.start(node), n.end(node)], [...span, wider]);
    const canCopy =
      !/\\\r?\n/.test(copy) && !n.children(text).some((part) => part.type !== "TemplateElement" && /\n/.test(m.code(part)));
    const woven = canCopy ? weave.either(m, node, copy.replace(/\r?\n/g, "\\n")) : [];
    g.about(column, () => g.add(OPERATOR, node, wider, woven, { span }));
  }
}

module.exports = { find };
