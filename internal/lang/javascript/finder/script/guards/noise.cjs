// Retires the sites that look like refusals, but that no input is meant to reach.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const UNREACHABLE =
  /^\W*(unreachable( code)?|(this )?(should|can|must) ?(never|not) (happen|be reached|get here|reach here))\W*$/i;

/** @param {Guards} g */
function retire(g) {
  for (const site of g.plain) if (isUnreachable(g.module, site.node)) site.retired = true;
}

/** Whether a refusal says that it cannot be reached, or follows TypeScript's proof of that. @param {Module} m @param {t.Node} node */
function isUnreachable(m, node) {
  const value = n.core(node.type === "ThrowStatement" ? node.argument : n.valueOf(node));
  const message = n.isCall(value) || value?.type === "NewExpression" ? value.arguments[0] : value;
  if (UNREACHABLE.test(n.string(message)) || CATALOG["noise.unreachable"].has(n.lastName(value))) return true;
  const fn = m.function(node);
  if (fn && CATALOG["noise.unreachable"].has(m.nameOf(fn))) return true;
  const parent = m.parent(node);
  const siblings = parent.type === "SwitchCase" ? parent.consequent : parent.type === "BlockStatement" ? parent.body : [];
  const before = siblings[siblings.findIndex((stmt) => stmt === node) - 1];
  return m.typed && !!before && /^const \w+\s*:\s*never\s*=|^[\w.]+ satisfies never\b/.test(m.code(before));
}

module.exports = { retire };
