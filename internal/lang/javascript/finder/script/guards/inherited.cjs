// Finds what keeps a key such as "constructor" from reaching Object.prototype: a test for an own property, and an
// object without a prototype.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

/** @param {Guards} g */
function find(g) {
  const m = g.module;
  const lookups = m.nodes.filter(n.isMember).filter((member) => member.computed && !n.isLiteral(member.property));
  for (const call of m.calls) {
    if (n.dotted(call.callee) === "Object.create" && call.arguments.length === 1 && call.arguments[0].type === "NullLiteral") {
      const name = m.nameOf(call);
      const isTable = !!name && lookups.some((lookup) => n.lastName(lookup.object) === name);
      if (isTable && g.isFree(call)) g.replace("refusal.skip", call, "{}");
      continue;
    }
    const [object, key] = ownTest(m, call).map(n.dotted);
    const isLookedUp = (/** @type {n.Member} */ lookup) =>
      m.function(lookup) === m.function(call) && n.dotted(lookup.object) === object && n.dotted(lookup.property) === key;
    // for…in gives no key of Object.prototype.
    const isInLoop = m.above(call, (p) => p.type === "ForInStatement" && n.dotted(p.right) === object) !== m.program;
    if (!object || !key || isInLoop || !lookups.some(isLookedUp) || !g.isFree(call)) continue;
    const inherits = `${key} in Object(${object})`;
    g.add(
      "refusal.skip",
      call,
      `(${m.code(call)} || ${inherits})`,
      weave.wrap(m, call, "(", ` || ${inherits} && ${weave.FIRE})`),
    );
  }
}

/** Returns the object and the key of a call that tests for an own property. @param {Module} m @param {n.Call} call @returns {n.Maybe[]} */
function ownTest(m, call) {
  const owner = n.receiver(call);
  const test = n.lastName(call) === "call" ? owner : call.callee;
  if (![test, m.initial(test)].some((each) => CATALOG["skip.own_tests"].has(n.lastName(each)))) return [];
  return call.arguments.length === 1 ? [owner, call.arguments[0]] : call.arguments;
}

module.exports = { find };
