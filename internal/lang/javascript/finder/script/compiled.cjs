// Leaves out the mutants that the compilers of Vue and Svelte would refuse, or that would change markup.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const n = require("./nodes.cjs");

/** @import { Module } from "./module.cjs" */
/** @import { Site } from "./sites.cjs" */

/** @param {Module} m @param {Site} site */
function compiles(m, site) {
  const { scripts } = m.source;
  if (!scripts && !/\.svelte\.[jt]s$/.test(m.path)) return true;
  const isInside = (/** @type {{start: number, end: number}} */ span) =>
    scripts?.some(({ start, end }) => start <= span.start && span.end <= end) ?? true;
  if (![site, ...site.patches].every(isInside)) return false;

  let value = n.bare(site.node.type === "ExpressionStatement" ? site.node.expression : site.node);
  if (value?.type === "AssignmentExpression") {
    // Svelte's `$: a = b` declares a.
    const holder = m.parent(m.statement(value));
    if (value.operator === "=" && holder.type === "LabeledStatement" && holder.label.name === "$") return false;
    value = n.bare(value.right);
  }
  return !n.isCall(value) || !CATALOG["calls.compiler_macros"].has(n.dotted(value.callee));
}

module.exports = { compiles };
