// Shifts readings of the clock, and disables checks of expiry and start times.
"use strict";

const { CATALOG, words } = require("./catalog.cjs");
const { inLoopHead, isUnimportant } = require("./unimportant.cjs");
const n = require("./nodes.cjs");
const { readsWall } = require("./readings.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

const CENTURY = 36525 * 86400 * 1000;
/** @type {Record<string, string>} */
const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** @param {Sites} sites */
function find(sites) {
  const m = sites.module;
  for (const node of m.nodes) {
    if (!isReader(m, node) || m.isReference(node) || isUnobserved(sites, node)) continue;
    for (const [operator, sign] of [
      ["clock.ahead", "+"],
      ["clock.behind", "-"],
    ]) {
      if (sign === "-" && inLoopHead(m, node)) continue;
      const text = shifted(m, node, `${sign} ${CENTURY}`);
      sites.add(operator, node, text, m.fitsOneLine(node) ? weave.either(m, node, text) : []);
    }
  }
  for (const node of m.all("BinaryExpression")) {
    if (MIRRORED[node.operator] && !isUnimportant(sites, node) && !inLoopHead(m, node)) disableLimit(sites, node);
  }
  for (const node of m.nodes) {
    const name = n.isCall(node) || n.isMember(node) ? n.lastName(node) : "";
    if (!CATALOG["clock.expired"].ends(name) || CATALOG["clock.actions"].within(name)) continue;
    const flag = m.whole(node);
    if (m.isTested(flag) && !isUnimportant(sites, flag) && !inLoopHead(m, flag)) sites.force("clock.expiry", flag, false);
  }
}

/**
 * Whether node reads the wall clock, performance.now(), or an injected clock such as this.clock() or now().
 * @param {Module} m @param {t.Node} node
 */
function isReader(m, node) {
  if (readsWall(m, node)) return true;
  // The now() of a date library or an SQL builder returns neither a number nor a Date, so it cannot be shifted.
  const isForeign = n.isCall(node) && CATALOG["clock.foreign"].has(n.lastName(n.receiver(node)));
  return n.isCall(node) && !node.arguments.length && CATALOG["clock.injected"].has(n.lastName(node)) && !isForeign;
}

// Operator clock.ahead, revision 1.
// Runs one reading of the clock a century ahead: Date.now(), new Date(),
// performance.now(), or an injected now() or clock(). Not one that is only logged.
//
// Operator clock.behind, revision 1.
// Runs one reading of the clock a century behind: Date.now(), new Date(),
// performance.now(), or an injected now() or clock(). Not one that is only logged.
/** @param {Module} m @param {t.Node} node @param {string} shift */
function shifted(m, node, shift) {
  const code = m.flat(node);
  if (node.type === "NewExpression") return `new Date(new Date().getTime() ${shift})`;
  if (/^(Date|performance)\.now\(/.test(code)) return `(${code} ${shift})`;
  return `((t${m.typed ? ": any" : ""}) => (typeof t === "number" ? t ${shift} : new Date(+t ${shift}))${m.typed ? " as any" : ""})(${code})`;
}

/** Whether a value is only used in logging. @param {Sites} sites @param {t.Node} node @returns {boolean} */
function isUnobserved(sites, node, depth = 0) {
  const m = sites.module;
  if (isUnimportant(sites, node)) return true;
  const holder = m.above(node, (p) => p.type === "VariableDeclarator" || n.isStatement(p) || n.isFunction(p));
  if (holder.type !== "VariableDeclarator" || holder.id.type !== "Identifier" || !m.function(node) || depth > 2) return false;
  const uses = m.uses(holder.id);
  return uses.length > 0 && uses.every((use) => isUnobserved(sites, use, depth + 1));
}

/**
 * Returns 1 if node's value grows as time passes, as now - start does, -1 if it shrinks, and otherwise 0.
 * @param {Module} m @param {n.Maybe} node @returns {number}
 */
function timeDirection(m, node, depth = 0) {
  node = n.bare(node);
  if (!node) return 0;
  if (isReader(m, node)) return 1;
  if (node.type === "BinaryExpression")
    return timeDirection(m, node.left, depth) || timeDirection(m, node.right, depth) * (node.operator === "-" ? -1 : 1);
  if (node.type === "LogicalExpression") return timeDirection(m, node.right, depth);
  if (node.type === "UnaryExpression" && node.operator === "+") return timeDirection(m, node.argument, depth);
  const name = n.lastName(node);
  if (n.isCall(node)) {
    if (CATALOG["clock.converting_functions"].has(name)) return timeDirection(m, node.arguments[0], depth);
    if (CATALOG["clock.converting_methods"].has(name)) return timeDirection(m, n.receiver(node), depth);
  }
  // Follow a variable to its value, but not to a sum: deadline = now() + ttl is fixed once it is computed.
  const value =
    depth < 3 && !CATALOG["clock.starts"].within(name) && !CATALOG["clock.ends"].within(name) ? m.initial(node) : undefined;
  const moving = value?.type === "BinaryExpression" && value.operator === "+" ? 0 : timeDirection(m, value, depth + 1);
  return moving || Number(CATALOG["clock.now"].within(name) || /current time(stamp)?$|^elapsed/.test(words(name).join(" ")));
}

// Operator clock.swap, revision 1.
// Swaps earlier and later in a comparison of a time with the present.
//
// Operator clock.expiry, revision 1.
// Keeps an expiry from ever coming: now > deadline, now - seen > ttl and
// token.isExpired() are never true, and now < deadline always is.
//
// Operator clock.future, revision 1.
// Lets a time that is still to come pass as one that has been:
// now < notBefore, issued > now + skew and age < 0 are never true.
/** @param {Sites} sites @param {t.BinaryExpression} node */
function disableLimit(sites, node) {
  const m = sites.module;
  const [moving, fixed] = timeDirection(m, node.left) ? [node.left, node.right] : [node.right, node.left];
  const direction = timeDirection(m, moving);
  if (!direction || timeDirection(m, fixed)) return;
  // late is the comparison's value once enough time has passed.
  const late = ((node.operator[0] === ">") === (moving === node.left)) === direction > 0;
  const starts = isStart(n.namesIn(node), moving, fixed, direction);
  sites.force(starts ? "clock.future" : "clock.expiry", node, late === starts);
  sites.edit("clock.swap", node, [...m.operator(node), MIRRORED[node.operator]]);
}

/**
 * Whether a comparison checks the start of a period, as opposed to its end.
 * @param {string[]} names @param {t.Node} moving @param {t.Node} fixed @param {number} direction
 */
function isStart(names, moving, fixed, direction) {
  if (n.number(fixed) === 0 || fixed.type === "UnaryExpression") return direction > 0 && !CATALOG["clock.ends"].within(...names);
  if (CATALOG["clock.ends"].within(...names) || CATALOG["clock.ages"].within(...names)) return false;
  if (moving.type === "BinaryExpression" && "+-".includes(moving.operator)) return moving.operator === "+";
  const opens = CATALOG["clock.starts"].within(...names) || names.some((name) => /not before$/.test(words(name).join(" ")));
  return opens && !(fixed.type === "BinaryExpression" && fixed.operator === "+");
}

module.exports = { find };
