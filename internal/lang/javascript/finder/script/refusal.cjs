// Finds the statements, and the branches of expressions, that refuse, and makes one mutant of each.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const http = require("./http.cjs");
const idioms = require("./idioms.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */
/** @import { Project } from "./project.cjs" */
/** @import { Sites } from "./sites.cjs" */

/** @param {Sites} sites @param {Project} project */
function find(sites, project) {
  const m = sites.module;
  for (const node of m.nodes) {
    if (!sites.skipped.has(node) && isCandidate(sites, node) && refuse(sites, project, node)) sites.refusals.add(node);
  }
  // If every call of a private helper is a site, the refusal inside it would only repeat them, so drop its mutant.
  // It stays in sites.refusals, so that the other families leave it alone.
  const isSite = (/** @type {t.Node} */ call) => sites.refusals.has(m.whole(call)) || sites.refusals.has(m.parent(m.whole(call)));
  for (const fn of new Set(sites.found.map((site) => m.function(site.node)))) {
    const calls = fn ? project.privateCalls({ m, fn }) : [];
    if (calls.length && calls.every(isSite)) sites.found = sites.found.filter((site) => m.function(site.node) !== fn);
  }
}

/** Whether node is a simple statement, an arrow's body, or a branch of an expression in such a place. @param {Sites} sites @param {t.Node} node @returns {boolean} */
function isCandidate(sites, node) {
  if (/^(Throw|Return|Expression)Statement$/.test(node.type)) return true;
  const m = sites.module;
  const parent = m.parent(node);
  if (parent.type === "ArrowFunctionExpression") return parent.body === node && node.type !== "BlockStatement";
  const branches =
    parent.type === "ConditionalExpression"
      ? node !== parent.test
      : parent.type === "LogicalExpression"
        ? node === parent.right
        : parent.type === "SequenceExpression";
  if (!branches) return false;
  const holder = m.parent(parent);
  return /^(Return|Expression)Statement$|^VariableDeclarator$/.test(holder.type) || isCandidate(sites, parent);
}

/** @param {Module} m @param {t.Node} node */
function isReturned(m, node) {
  const isHolder = (/** @type {t.Node} */ p) => n.isStatement(p) || n.isFunction(p);
  const holder = n.isStatement(node) ? node : m.above(node, isHolder);
  return holder.type === "ReturnStatement" || n.isFunction(holder);
}

// Operator refusal.throw, revision 1.
// Skips a throw, also a rethrow. Left out: "not implemented" in a stub.
//
// Operator refusal.reject, revision 1.
// Skips reject(…) or Promise.reject(…), with the return that goes with it.
// As an arrow's body or a branch of an expression, it becomes undefined.
//
// Operator refusal.assert, revision 1.
// Lets assert(…), one of its methods or invariant(…) pass. The condition is
// still evaluated, and the site fires when that is false.
//
// Operator refusal.collect, revision 1.
// Skips adding a reason to a collection named like "errors" or "issues",
// adding an error to any, or addIssue and its kin.
//
// Operator refusal.abort, revision 1.
// Skips process.exit or an assignment to process.exitCode with a status other
// than 0, or the return of such a status from main. A computed status becomes 0,
// and fires when it is not. process.exit(main()) is no site: the refusals are
// inside main.
//
// Operator refusal.http, revision 1.
// Skips a 4xx or 5xx response, with the return that follows, as in Express,
// Fastify, Koa, Hono, node:http and the Fetch API.
//
// Operator refusal.next, revision 1.
// Skips next(err), or an error passed to a callback such as done or cb, with
// the return that follows. Left out: next() and next("route").
//
// Operator refusal.call, revision 1.
// Skips a call to a helper whose only job is to refuse, such as
// this.fail("…"), so that refusals merged into one helper stay separate sites. A
// helper that checks its argument, such as ensure(ok, "…"), is given one that
// passes. The config's "helpers" names more.
/** @param {Sites} sites @param {Project} project @param {t.Node} node */
function refuse(sites, project, node) {
  const m = sites.module;
  if (idioms.throws(m, node)) return remove(sites, "refusal.throw", node);
  const value = n.core(n.valueOf(node));
  if (!value) return false;
  const returned = isReturned(m, node);
  const operator = idioms.refusalBy(m, value) || (returned && http.isRejection(value) ? "refusal.http" : "");
  if (operator) return remove(sites, operator, node, operator !== "refusal.collect");
  const status = idioms.exitStatus(m, value);
  if (status) return zeroStatus(sites, project, node, status);
  if (n.isCall(value)) {
    const kind = idioms.assertion(m, value);
    if (kind === "comparison") return node.type === "ExpressionStatement" && silence(sites, node);
    if (kind) return forceCheck(sites, "refusal.assert", node, value.arguments[0], true);
    const helper = project.helperCalled(m, value);
    if (helper?.position !== undefined)
      return forceCheck(sites, "refusal.call", node, value.arguments[helper.position], !!helper.passes);
    if (helper && (returned || !helper.returned)) return remove(sites, "refusal.call", node, !helper.collects);
  }
  const fn = m.function(node);
  if (!fn) return false;
  return returned ? refuseByResult(sites, project, fn, node, value) : clearFlag(sites, fn, node, value);
}

/** @param {Sites} sites @param {string} operator @param {t.Node} node @param {boolean} [withReturn] */
function remove(sites, operator, node, withReturn = false) {
  if (n.isStatement(node)) sites.skip(operator, node, withReturn ? lastOfRefusal(sites.module, operator, node) : node);
  else sites.omit(operator, node);
  for (const stmt of (n.isStatement(node) && sites.module.rest(node)) || [])
    if (sites.skipped.has(stmt)) sites.refusals.add(stmt);
  return true;
}

/**
 * Returns the last statement of a refusal: the return that follows stmt, past any calls that finish the same
 * response, or else stmt.
 * @param {Module} m @param {string} operator @param {t.Node} stmt
 */
function lastOfRefusal(m, operator, stmt) {
  if (stmt.type !== "ExpressionStatement") return stmt;
  const response = operator === "refusal.http" && http.responseOf(stmt.expression);
  for (const next of m.rest(stmt)?.slice(1) ?? []) {
    const finishes = response && http.responseOf(n.valueOf(next)) === response;
    if (next.type === "ReturnStatement" && (finishes || !next.argument)) return next;
    if (!finishes) break;
  }
  return stmt;
}

/** @param {Sites} sites @param {t.Node} node @param {t.Node} part @param {string} text */
function edited(sites, node, part, text) {
  return sites.module.spliced(
    [n.start(node), n.end(node)],
    [n.start(part), n.end(part), /[\w$]/.test(sites.module.text[n.start(part) - 1]) ? ` ${text}` : text],
  );
}

/**
 * In TypeScript, adds a copy of an assertion that never runs after its replacement, so that the types it narrows
 * stay narrowed.
 * @param {Module} m @param {t.Node} node @param {string} text
 */
function keepNarrowing(m, node, text) {
  if (!m.typed || node.type !== "ExpressionStatement") return text;
  const [before, after] = weave.conditional(m, node, "false");
  return `{ ${text}${/[;}]$/.test(text) ? "" : ";"} ${before}${m.code(node)}${after} }`;
}

/** @param {Sites} sites @param {string} operator @param {t.Node} node @param {t.Node | undefined} test @param {boolean} value */
function forceCheck(sites, operator, node, test, value) {
  const m = sites.module;
  if (!test || test.type === "SpreadElement" || n.isBoolean(test, value)) return false;
  if (n.isLiteral(test)) return remove(sites, operator, node);
  sites.markForced(test, value);
  // The helper may be declared to take something other than a boolean.
  const forced =
    m.typed && operator === "refusal.call"
      ? `${sites.operand(test)} ${value ? "|| (true" : "&& (false"} as never)`
      : sites.forced(test, value);
  sites.add(operator, node, keepNarrowing(m, node, edited(sites, node, test, forced)), weave.force(m, test, value));
  return true;
}

/** Adds a mutant in which an assertion still runs, but what it throws is caught. @param {Sites} sites @param {t.Node} stmt */
function silence(sites, stmt) {
  const m = sites.module;
  const woven = weave.around(m, [n.start(stmt), n.end(stmt)], "try { ", ` } catch (error) { if (!${weave.FIRE}) throw error; }`);
  sites.skipped.add(stmt);
  sites.add("refusal.assert", stmt, keepNarrowing(m, stmt, `try { ${m.code(stmt)} } catch {}`), [woven]);
  return true;
}

/** @param {Sites} sites @param {Project} project @param {t.Node} node @param {t.Node} status */
function zeroStatus(sites, project, node, status) {
  const m = sites.module;
  if (idioms.isFailure(status) === false || project.delegates(m, status).length) return false;
  const text = `${sites.operand(status)} && ${m.typed ? "(0 as never)" : "0"}`;
  sites.add("refusal.abort", node, edited(sites, node, status, text), weave.through(m, status, "and", "0"));
  return true;
}

/**
 * Adds a mutant that turns a returned no into a yes. It is used where skipping the return would only reach another
 * refusal.
 * @param {Sites} sites @param {string} operator @param {t.Node} node @param {t.Node} verdict @param {string} text
 */
function reverse(sites, operator, node, verdict, text) {
  const m = sites.module;
  const typed =
    m.typed && m.parent(verdict).type !== "ReturnStatement"
      ? `${text} as ${n.isBoolean(verdict, false) ? "false" : "never"}`
      : text;
  sites.add(operator, node, edited(sites, node, verdict, typed), weave.either(m, verdict, text));
  return true;
}

// Operator refusal.deny, revision 1.
// Skips "return false" in a function whose name says that it decides: valid…,
// verify…, allow…, can…, is… and their kin. Where the function would then deny
// anyway, false becomes true. A guarded "ok = false" counts too where ok is
// returned.
//
// Operator refusal.return, revision 1.
// Skips the return of an error made here, of a result such as { ok: false },
// or of a list of reasons from a function that checks. Where the function would
// then have no result, { ok: false } becomes { ok: true }.
/** @param {Sites} sites @param {Project} project @param {t.Function} fn @param {t.Node} node @param {t.Node} value */
function refuseByResult(sites, project, fn, node, value) {
  const m = sites.module;
  const name = m.nameOf(fn);
  const isStatement = n.isStatement(node);
  const after = isStatement ? m.successor(node) : undefined;
  const endsIn = (/** @type {(value: t.Node) => unknown} */ refuses) =>
    !after || (after.type === "ReturnStatement" && (!after.argument || refuses(after.argument)));
  const chooses = m.isGuarded(node) || m.results(fn).length > 1;
  if (n.isBoolean(value, false)) {
    if (!chooses || !isStatement || !decides(name)) return false;
    return endsIn((next) => n.isBoolean(next, false))
      ? reverse(sites, "refusal.deny", node, value, "true")
      : remove(sites, "refusal.deny", node);
  }
  if (project.mains.has(fn) && isStatement) {
    if (!idioms.isFailure(value))
      return zeroStatus(sites, project, node, node.type === "ReturnStatement" && node.argument ? node.argument : value);
    return endsIn(idioms.isFailure) ? reverse(sites, "refusal.abort", node, value, "0") : remove(sites, "refusal.abort", node);
  }
  const verdict = failedVerdict(value);
  if (verdict && (chooses || !name))
    return endsIn(failedVerdict)
      ? reverse(sites, "refusal.return", node, verdict, "true")
      : remove(sites, "refusal.return", node);
  // If the name or the return type says that the function builds errors, its callers refuse and it does not.
  const makes =
    CATALOG["refusal.constructors"].ends(name) ||
    (!!fn.returnType && CATALOG["error.classes"].has(m.code(fn.returnType).replace(/^:\s*/, "")));
  const lists =
    value.type === "ArrayExpression" &&
    value.elements.some(n.isText) &&
    (CATALOG["refusal.deciders"].within(name) || idioms.namesReasons(name));
  return m.isGuarded(node) && ((!makes && carriesError(value)) || lists) && remove(sites, "refusal.return", node);
}

/** Returns the false of { ok: false }. @param {t.Node} value */
function failedVerdict(value) {
  const verdict = n.property(value, ...CATALOG["error.verdict_fields"].entries);
  return n.isBoolean(verdict, false) ? n.bare(verdict) : undefined;
}

/** Whether value is an error, or a result such as { error: "…" }, [error, null] or err(…). @param {t.Node} value */
function carriesError(value) {
  if (value.type === "ArrayExpression") return value.elements.some(idioms.makesError);
  const error = n.property(value, "error", "err");
  if (error) return idioms.makesError(error) || (n.isText(error) && !n.isEmpty(error));
  return idioms.makesError(value) || (n.isCall(value) && CATALOG["error.results"].has(n.dotted(value.callee)));
}

/** Whether a function's name says that its false is a refusal, as isValid does. @param {string} name */
function decides(name) {
  return (
    (CATALOG["refusal.questions"].begins(name) || CATALOG["refusal.deciders"].within(name)) &&
    !CATALOG["refusal.inverted"].within(name)
  );
}

/** @param {Sites} sites @param {t.Function} fn @param {t.Node} node @param {t.Node} value */
function clearFlag(sites, fn, node, value) {
  const m = sites.module;
  if (value.type !== "AssignmentExpression" || value.left.type !== "Identifier" || !n.isBoolean(value.right, false)) return false;
  const flag = value.left.name;
  const isResult = (/** @type {t.Node} */ result) =>
    n.dotted(n.property(result, ...CATALOG["error.verdict_fields"].entries) ?? result) === flag;
  return decides(m.nameOf(fn)) && m.isGuarded(node) && m.results(fn).some(isResult) && remove(sites, "refusal.deny", node);
}

module.exports = { decides, find, isCandidate, isReturned, lastOfRefusal };
