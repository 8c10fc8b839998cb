// Recognises code that is not worth mutating: logging, and places where an edit could only hang a loop.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const n = require("./nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

/** @param {n.Maybe} node @returns {boolean} */
function isLogging(node) {
  if (!n.isCall(node)) return false;
  const name = n.lastName(node);
  const owner = n.lastName(n.receiver(node));
  if (
    CATALOG["logging.printers"].has(n.dotted(node.callee)) ||
    (CATALOG["logging.loggers"].ends(owner) && CATALOG["logging.levels"].begins(name))
  )
    return true;
  return CATALOG["logging.metrics"].ends(owner) || (CATALOG["logging.functions"].has(name) && owner !== "Math");
}

/** @param {t.Node} stmt @returns {boolean} */
function onlyLogs(stmt) {
  if (stmt.type === "BlockStatement") return stmt.body.length > 0 && stmt.body.every(onlyLogs);
  if (stmt.type === "IfStatement") return onlyLogs(stmt.consequent) && (!stmt.alternate || onlyLogs(stmt.alternate));
  if (stmt.type === "ForOfStatement") return onlyLogs(stmt.body);
  const value = stmt.type === "ExpressionStatement" ? n.core(stmt.expression) : undefined;
  const counted =
    value?.type === "UpdateExpression"
      ? value.argument
      : value?.type === "AssignmentExpression" && value.operator === "+="
        ? value.left
        : undefined;
  return n.isMember(counted) ? CATALOG["logging.metrics"].ends(n.lastName(counted.object)) : isLogging(value);
}

/**
 * Whether node only serves logging or a refusal's message, or tests the platform or whether this is the main module.
 * @param {Sites} sites @param {t.Node} node
 */
function isUnimportant(sites, node) {
  const m = sites.module;
  for (const [child, parent] of m.ancestry(node)) {
    if (isLogging(child) || child.type === "ThrowStatement" || (sites.refusals.has(child) && sites.skipped.has(child)))
      return true;
    if (n.isStatement(child) || n.isFunction(parent)) break;
  }
  const stmt = m.statement(node);
  return (
    (stmt.type === "IfStatement" &&
      /\b(require\.main|import\.meta\.(url|main)|process\.(platform|versions?))\b/.test(m.code(stmt.test))) ||
    onlyLogs(stmt)
  );
}

/** @param {t.Node} loop */
const testOf = (loop) => (n.isLoop(loop) && "test" in loop ? loop.test : undefined);

/** Whether node is in the test or the step of a loop. @param {Module} m @param {t.Node} node */
function inLoopHead(m, node) {
  for (const [child, parent] of m.ancestry(node)) {
    if (child === testOf(parent) || (parent.type === "ForStatement" && child === parent.update)) return true;
    if (n.isStatement(parent)) break;
  }
  return false;
}

/** @param {t.Node} loop */
function isEndless(loop) {
  return (loop.type === "ForStatement" && !loop.test) || n.isBoolean(testOf(loop), true) || !!n.number(testOf(loop));
}

/**
 * Whether node is in a loop's header, or its statement changes a variable that the condition of a loop around it
 * reads.
 * @param {Module} m @param {t.Node} node
 */
function controlsLoop(m, node) {
  if (inLoopHead(m, node)) return true;
  const value = node.type === "UpdateExpression" ? node : n.core(n.valueOf(m.statement(node)));
  const shrinks = n.isCall(value) && /^(pop|shift|splice|delete)$/.test(n.lastName(value));
  const changed = n.dotted(
    shrinks
      ? n.receiver(value)
      : value?.type === "AssignmentExpression"
        ? value.left
        : value?.type === "UpdateExpression"
          ? value.argument
          : undefined,
  );
  for (const [, parent] of changed ? m.ancestry(node) : []) {
    const test = parent.type === "ForStatement" && parent.update ? undefined : testOf(parent);
    if (test && n.walk(test).some((read) => n.dotted(read) === changed)) return true;
  }
  return false;
}

/** Whether a branch holds every way out of the endless loop around it. @param {Module} m @param {t.Node} branch */
function isOnlyExit(m, branch) {
  const loop = m.above(branch, (p) => n.isLoop(p) || n.isFunction(p));
  if (!isEndless(loop)) return false;
  const exits = n.walk(loop, n.isFunction).filter((s) => /^(Break|Return|Throw)Statement$/.test(s.type));
  return exits.length > 0 && exits.every((s) => n.start(s) >= n.start(branch) && n.end(s) <= n.end(branch));
}

module.exports = { inLoopHead, isEndless, isUnimportant, isLogging, isOnlyExit, onlyLogs, controlsLoop };
