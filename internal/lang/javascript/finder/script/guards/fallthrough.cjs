// Finds the return that stops a handler once it has refused (CWE-698).
"use strict";

const { CATALOG } = require("../catalog.cjs");
const http = require("../http.cjs");
const idioms = require("../idioms.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");
const { guardOf } = require("./conditions.cjs");
const { isServerError } = require("./definitions.cjs");
const { carriesOn, endOfAnswer, handlerOf, returnAfter } = require("./handlers.cjs");
const { setsOwnStatus } = require("./rejections.cjs");

/** @import * as t from "@babel/types" */
/** @import { Guards } from "./guards.cjs" */

// Operator refusal.fallthrough, revision 1.
// Skips the return after a 4xx answer, so that the handler answers and then
// carries on. "return res.sendStatus(403)" loses its "return".
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const site of [...g.plain.filter((each) => !each.retired), ...g.found]) {
    const { node } = site;
    if (!n.isStatement(node) || !answers(g, node)) continue;
    const next = m.rest(endOfAnswer(m, node))?.[1];
    const finishes =
      next?.type === "ReturnStatement" && !!next.argument && http.responseOf(next.argument) === http.responseOf(n.valueOf(node));
    const stop = node.type === "ReturnStatement" ? node : (returnAfter(m, node) ?? (finishes ? next : undefined));
    if (stop?.type !== "ReturnStatement" || !carriesOn(m, stop) || (stop !== node && g.plain.some((each) => each.node === stop)))
      continue;
    dropReturn(g, stop, g.base.check(site));
  }
  for (const stop of m.all("ReturnStatement")) {
    const guard = guardOf(m, stop);
    if (
      !stop.argument &&
      guard &&
      !g.base.skipped.has(stop) &&
      !g.refusals.has(stop) &&
      testsHelper(g, guard.test) &&
      carriesOn(m, stop)
    )
      dropReturn(g, stop, n.start(guard.stmt));
  }
}

/** Whether a refusal sends its answer whether or not it is returned, and does not throw. @param {Guards} g @param {t.Node} node */
function answers(g, node) {
  const h = handlerOf(g.module, node);
  const value = n.core(n.valueOf(node));
  if (setsOwnStatus(value)) return true;
  if (!h || !value || isServerError(value)) return false;
  if (!n.isCall(value)) return http.sends(value);
  if (n.dotted(value.callee) === h.next) return !!h.response && idioms.makesError(value.arguments[0]);
  return (
    !!h.response && (http.responseOf(value) === h.response || value.arguments.some((given) => n.dotted(given) === h.response))
  );
}

/** Whether a condition reads the result of a helper that was given the response, and may have refused. @param {Guards} g @param {t.Node} test */
function testsHelper(g, test) {
  const m = g.module;
  const [tested] = n.withoutNot(test, true);
  const call = n.core(m.initial(tested) ?? tested);
  if (!n.isCall(call) || !call.arguments.some((given) => CATALOG["middleware.responses"].has(n.dotted(given)))) return false;
  return g.project.callees(m, call).some((d) => g.definitions.refuses({ m: d.m, node: d.fn }));
}

/** @param {Guards} g @param {t.ReturnStatement} stop @param {number} check */
function dropReturn(g, stop, check) {
  const m = g.module;
  const before = g.found.length;
  if (!stop.argument || n.isEmpty(stop.argument)) {
    g.remove("refusal.fallthrough", stop);
  } else {
    const [start, middle, end] = [n.start(stop), n.start(stop) + "return".length, n.end(stop)];
    // A return that never runs keeps narrowed the types that the guard narrows.
    const dead = m.typed ? ` ${weave.conditional(m, stop, "false").join("return undefined as never;")}` : "";
    // Each patch covers less than the statement, so both end up inside the wrap of the refusal's own mutant.
    g.add("refusal.fallthrough", stop, `{ ${m.code(stop.argument)};${dead} }`, [
      { start, end: middle, before: "{ const _naysayAnswer =", after: "", swap: true },
      { start: middle, end, before: "", after: `; if (!${weave.FIRE}) return _naysayAnswer; }` },
    ]);
  }
  for (const site of g.found.slice(before)) site.check = check;
}

module.exports = { find, testsHelper };
