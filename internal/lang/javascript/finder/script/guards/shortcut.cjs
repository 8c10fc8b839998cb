// Finds an early yes, which lets some callers past the checks below it.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const { guardOf } = require("./conditions.cjs");
const { following, handlerOf } = require("./handlers.cjs");
const { yesOfFunction } = require("./verdict.cjs");

/** @import * as t from "@babel/types" */
/** @import { Guards } from "./guards.cjs" */

// Operator refusal.shortcut, revision 1.
// Skips an early "return next()" or "return true", or an early bare return
// from a function that checks, where the function may refuse further down. It
// survives if no test takes that way past the checks. Left out: a function's
// only yes.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  const refusals = [...g.plain.filter((site) => !site.retired), ...g.found].filter((site) =>
    /^refusal\.(throw|reject|assert|http|next|call|deny|return|statement|verdict)$/.test(site.operator),
  );
  for (const stop of m.all("ReturnStatement")) {
    const [fn, guard] = [m.function(stop), guardOf(m, stop)];
    if (
      !fn ||
      !guard ||
      g.base.refusals.has(stop) ||
      g.found.some((site) => m.function(site.node) === fn && site.start <= n.start(stop) && n.start(stop) < site.end)
    )
      continue;
    const first = startOfYes(g, fn, stop);
    const later = first ? following(m, stop) : [];
    const inLater = refusals.filter((site) => later.some((stmt) => n.start(stmt) <= site.start && site.start < n.end(stmt)));
    const mayPass = (/** @type {t.Node} */ stmt) => stmt.type === "IfStatement" || !inLater.some((site) => site.node === stmt);
    if (!first || !inLater.length) continue;
    const isOtherYes = (/** @type {t.ReturnStatement} */ other) =>
      other !== stop && m.function(other) === fn && !!startOfYes(g, fn, other);
    if (!mayPass(later[0]) && !m.all("ReturnStatement").some(isOtherYes)) continue;
    g.refusal(first, () => g.remove("refusal.shortcut", first, stop));
  }
}

/** Returns the first statement of the yes that stop ends, or undefined if it is none. @param {Guards} g @param {t.Function} fn @param {t.ReturnStatement} stop */
function startOfYes(g, fn, stop) {
  const m = g.module;
  const h = handlerOf(m, stop);
  const block = n.steps(m.parent(stop).type === "BlockStatement" ? m.parent(stop) : stop);
  // A middleware of tRPC takes ({ ctx, next }).
  const takesNext = fn.params[0]?.type === "ObjectPattern" && !!m.scopes.get(fn)?.has("next");
  const passes = (/** @type {n.Maybe} */ value) => {
    const call = n.core(value);
    return (
      n.isCall(call) &&
      !call.arguments.length &&
      (n.dotted(call.callee) === (h?.next || (takesNext ? "next" : "?")) || CATALOG["shortcut.passes"].has(n.dotted(call.callee)))
    );
  };
  if (passes(stop.argument)) return stop;
  const name = m.nameOf(fn);
  if (stop.argument) {
    const saysYes =
      n.isBoolean(stop.argument, true) &&
      (yesOfFunction(g, fn) ?? g.plain.some((site) => site.operator === "refusal.deny" && m.function(site.node) === fn));
    return saysYes || n.isBoolean(n.property(stop.argument, "allowed", "authorized", "verified"), true) ? stop : undefined;
  }
  const before = block.at(-2);
  if (before?.type === "ExpressionStatement" && passes(before.expression)) return before;
  const isHook = !!h && !h.next && /reply$/.test(h.response) && fn.async;
  return block.length === 1 && (CATALOG["auth.checks"].begins(name) || CATALOG["middleware.entry_points"].has(name) || isHook)
    ? stop
    : undefined;
}

module.exports = { find };
