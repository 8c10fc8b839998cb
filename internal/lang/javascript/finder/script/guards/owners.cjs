// Says whether a condition of a query is about whose a row is.
"use strict";

const { CATALOG, words } = require("../catalog.cjs");
const n = require("../nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */

/** Returns "owner_id" for docs.ownerId. @param {string} column */
const snakeCase = (column) => words(column.split(".").at(-1) ?? "").join("_");

/** Whether a column's name is like ownerId, tenant_id, user or accountOwnerId. @param {string} column */
function isOwner(column) {
  const name = snakeCase(column);
  return CATALOG["scope.owners"].has(name.replace(/_(id|uuid)$/, "")) || /_(owner|user|tenant)_id$/.test(name);
}

/**
 * Whether comparing a column with value limits a query to an owner, or to what has not run out. Any reference to
 * another table does if the value is the caller, as in { reviewerId: req.user.id }.
 * @param {string} column @param {t.Node} value
 */
function isScope(column, value) {
  if (n.isLiteral(value)) return false;
  if (CATALOG["scope.expiries"].has(snakeCase(column))) return true;
  return (
    isOwner(column) ||
    (/._(id|by)$/.test(snakeCase(column)) && CATALOG["scope.callers"].has(snakeCase(n.dotted(value).replaceAll(".", "_"))))
  );
}

/** Whether two values are a row's owner and the caller, as doc.userId and session.user.id are. @param {t.Node} field @param {t.Node} value */
const isCallers = (field, value) =>
  n.isMember(field) &&
  isOwner(n.lastName(field)) &&
  CATALOG["scope.callers"].has(snakeCase(n.dotted(value).replaceAll(".", "_")));

/** Whether a condition leaves out the rows that are withdrawn or not public, as `revoked: false` does. @param {string} column @param {t.Node} value */
function isState(column, value) {
  const name = snakeCase(column).replace(/^is_|_at$/g, "");
  if (n.isBoolean(value, true)) return CATALOG["scope.open_states"].has(name);
  return (n.isBoolean(value, false) || value.type === "NullLiteral") && CATALOG["scope.closed_states"].has(name);
}

/** Whether node is in a subquery such as that of whereNotExists, where a wider condition finds fewer rows. @param {Module} m @param {t.Node} node */
function isNegated(m, node) {
  return Array.from(m.ancestry(node)).some(
    ([child, parent]) => n.isCall(parent) && parent.callee !== child && words(n.lastName(parent)).includes("not"),
  );
}

module.exports = { isCallers, isNegated, isOwner, isScope, isState };
