// Finds the statements that say no without a throw or a 4xx status of their own.
"use strict";

const { isBuiltin } = require("node:module");
const access = require("../access.cjs");
const { CATALOG, words } = require("../catalog.cjs");
const http = require("../http.cjs");
const idioms = require("../idioms.cjs");
const n = require("../nodes.cjs");
const { isCandidate } = require("../refusal.cjs");
const { onlyLogs } = require("../unimportant.cjs");
const weave = require("../weave.cjs");
const { guardOf, isForBadInput } = require("./conditions.cjs");
const { isLibraryCheck } = require("./definitions.cjs");
const { carriesOn, handlerOf, isAnswer, returnAfter } = require("./handlers.cjs");
const { nameOf, packageOf } = require("./imports.cjs");
const { letThrough } = require("./unanswered.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Definition } from "../project.cjs" */
/** @import { Guards } from "./guards.cjs" */

// Operator refusal.statement, revision 1.
// Lets a request through a statement that says no: a redirect to the login,
// notFound(), a 4xx through the project's own helper, a returned value with a
// 4xx status or an error in it, or a call of a function that only checks.
// schema.parse(x) gives x where it would throw, await requireUser() gives {},
// jwt.verify becomes jwt.decode, and findFirstOrThrow becomes findFirst. Where
// skipping any refusal would leave the request unanswered, the mutant calls
// next(), or else answers with 200.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const node of m.nodes) {
    const call = isCandidate(g.base, node) ? n.core(n.valueOf(node)) : undefined;
    if (!n.isCall(call) || !g.isFree(node)) continue;
    if (redirects(g, node, call) || stops(g, node, call)) {
      const last = returnAfter(m, node) ?? node;
      if (!letThrough(g, node, last)) g.refusal(node, () => g.remove("refusal.statement", node, last));
    } else if (node.type === "ExpressionStatement" && onlyChecks(g, call)) {
      // Fastify's request.jwtVerify() also sets the user, which good requests need.
      const provides = CATALOG["attachment.writers"].has(n.dotted(call.callee));
      if (provides) g.adapt("refusal.statement", call, "(verified:any) => verified.catch(() => {})");
      else g.refusal(node, () => g.remove("refusal.statement", node));
    }
  }
  for (const call of m.calls) {
    const name = n.lastName(call);
    if (CATALOG["statement.lookups"].has(name) && g.isFree(call)) {
      if (name === "orFail") g.unlink("refusal.statement", call, true);
      else g.rename("refusal.statement", call, name.replace(/Or(Throw|Fail)$/, ""));
    } else if (g.definitions.isParse(m, call) && g.isFree(call)) {
      tolerate(g, call);
    } else if (readsToken(m, call) && g.isFree(call)) {
      g.rename("refusal.statement", call, "decode");
    } else if (checksAndGives(g, call) && g.isFree(call)) {
      const adapter = (/** @type {string} */ handler) => `(result:any) => Promise.resolve(result).catch(${handler})`;
      g.adapt(
        "refusal.statement",
        call,
        adapter("() => ({})"),
        adapter(`(error:any) => { if (${weave.FIRE}) return {}; throw error; }`),
      );
    }
  }
}

/** Whether call is like that in `const user = await requireUser()`: a check that throws, and whose result is kept. @param {Guards} g @param {n.Call} call */
function checksAndGives(g, call) {
  const m = g.module;
  const name = nameOf(call);
  if (
    m.parent(call).type !== "AwaitExpression" ||
    !/^(VariableDeclarator|AssignmentExpression)$/.test(m.parent(m.whole(call)).type)
  )
    return false;
  const isNamed = CATALOG["auth.checks"].begins(name) && !CATALOG["statement.chores"].within(name);
  const saysSo = /Or(Throw|Fail|404)$/.test(name);
  if (!isNamed && !saysSo) return false;
  const callees = g.definitions.project.callees(m, call);
  const leaves = (/** @type {Definition} */ d) =>
    n
      .walk(d.fn)
      .some((part) => idioms.throws(d.m, part) || (n.isCall(part) && /^(redirect|notFound)$/.test(n.dotted(part.callee))));
  return callees.length
    ? callees.every((d) => d.fn.async && leaves(d))
    : saysSo || (/^(require|ensure|assert)[A-Z]/.test(name) && access.isGuard(name));
}

/** Whether call verifies a token and gives its claims, which decode gives for a forged one too. @param {Module} m @param {n.Call} call */
function readsToken(m, call) {
  const labels = [m.fullName(call.callee), `${n.lastName(n.receiver(call))}.${n.lastName(call)}`];
  const holder = m.parent(m.whole(call));
  // decode takes no callback, gives no promise, and looks for `complete` in another argument.
  const differs =
    n.isMember(m.parent(call)) ||
    call.arguments.length > 3 ||
    call.arguments.some((given) => n.isFunction(given) || n.property(given, "complete"));
  return labels.some(CATALOG["statement.token_readers"].has) && holder.type !== "ExpressionStatement" && !differs;
}

/** Whether call sends a caller elsewhere in order to keep it out. @param {Guards} g @param {t.Node} node @param {n.Call} call */
function redirects(g, node, call) {
  const m = g.module;
  if (!CATALOG["statement.redirects"].has(n.lastName(call))) return false;
  if (handlerOf(m, node)?.passes) return true;
  const guard = guardOf(m, node);
  if (!guard) return false;
  const target = call.arguments
    .flatMap((given) => n.walk(given))
    .map((part) => (part.type === "TemplateElement" ? part.value.raw : n.string(part) || n.lastName(part)));
  const [tested, isThere] = n.withoutNot(guard.test, guard.when);
  const isMissing = !isThere && CATALOG["statement.callers"].within(...n.namesIn(tested));
  const fn = m.function(node);
  const hasOtherWay = carriesOn(m, returnAfter(m, node) ?? node) || !!guard.stmt.alternate || (!!fn && !handlerOf(m, node));
  return hasOtherWay && (isMissing || isForBadInput(g.definitions, m, node) || target.some(CATALOG["statement.login_pages"].has));
}

/** Whether call ends a request or an operation with a failure. @param {Guards} g @param {t.Node} node @param {n.Call} call */
function stops(g, node, call) {
  const m = g.module;
  const isConditional = m.isGuarded(node) || m.parent(node).type === "LogicalExpression";
  if (CATALOG["statement.stops"].has(m.fullName(call.callee))) return isConditional;
  const h = handlerOf(m, node);
  if (!isConditional && !h?.passes) return false;
  // Some APIs refuse with a status of 200, and say so in the body.
  const isFinal = node.type === "ReturnStatement" || !!returnAfter(m, node);
  const hasStatus = g.plain.some((site) => m.parent(site.node) === m.parent(node) && m.parent(node).type === "BlockStatement");
  if (h && isAnswer(call, h) && isFinal && !hasStatus && isForBadInput(g.definitions, m, node)) return true;
  const [first, second] = call.arguments;
  const name = n.lastName(call);
  if (name === "emit") return n.string(first) === "error" && idioms.makesError(second) && !!returnAfter(m, node);
  // Passport's way to say no: done(null, false).
  if (CATALOG["refusal.callbacks"].has(name) && first && n.isNullish(first) && n.isBoolean(second, false))
    return node.type === "ReturnStatement" && carriesOn(m, node);
  const position = call.arguments.findIndex(http.isBadStatus);
  const takesStatus = (/** @type {Definition} */ d) => /status|code/i.test(n.parameters(d.fn)[position] ?? "");
  return position >= 0 && (isFinal || !n.isStatement(node) || !!h) && g.project.callees(m, call).some(takesStatus);
}

/** Whether call is made only so that it may refuse. @param {Guards} g @param {n.Call} call */
function onlyChecks(g, call) {
  const m = g.module;
  // With a callback, a library's check does not throw, and what follows is in the callback.
  if (call.arguments.some(n.isFunction) || call.arguments.some((given) => n.dotted(given) === "next")) return false;
  if (isLibraryCheck(m, call)) return true;
  if (g.project.helperCalled(m, call)) return false;
  const callees = g.definitions.project.callees(m, call);
  if (!callees.length) return isCheckByName(g, call);
  const isNamed = CATALOG["auth.checks"].begins(n.lastName(call));
  const checks = (/** @type {Definition} */ d) =>
    (isNamed || d.m.results(d.fn).length === 0) && isFreeOfEffects(d, isNamed) && g.definitions.refuses({ m: d.m, node: d.fn });
  return callees.every(checks);
}

/** Whether a call that leads to no function of the project is named as a check of its arguments. @param {Guards} g @param {n.Call} call */
function isCheckByName(g, call) {
  const m = g.module;
  const [name, from] = [nameOf(call), packageOf(m, call)];
  // A lone verb says too little: require("a"), box.check(a).
  const isNamed = CATALOG["auth.checks"].begins(name) && (words(name).length > 1 || /^authori[sz]e$/.test(name));
  if (!isNamed || !call.arguments.length || CATALOG["statement.chores"].within(name)) return false;
  if (isBuiltin(from) || CATALOG["statement.test_words"].within(from, n.dotted(n.receiver(call)))) return false;
  const value = g.definitions.resolve(m, call.callee);
  // A function may be reached in a way that is not followed, as in services.auth.verifyEmail(token), and do real work.
  const candidates = n.isFunction(value.node) ? [{ m: value.m, fn: value.node }] : g.definitions.functionsNamed(name);
  return candidates.every((d) => isFreeOfEffects(d, true) && g.definitions.refuses({ m: d.m, node: d.fn }));
}

/** Whether a function changes nothing and collects nothing, so that skipping it loses only its refusals. @param {Definition} d @param {boolean} isNamed */
function isFreeOfEffects({ m, fn }, isNamed) {
  return n.walk(fn.body).every((part) => {
    // The result of a call that is not named as a check may be a side effect's.
    if (part.type === "AwaitExpression" || part.type === "TryStatement") return isNamed;
    if (part.type !== "ExpressionStatement" || onlyLogs(part)) return true;
    const value = n.core(part.expression);
    if (value?.type === "AssignmentExpression") {
      // A field may be set on an object that the function has made itself.
      const isOwnField = n.isMember(value.left) && m.initial(value.left.object)?.type === "ObjectExpression";
      const id = m.binding(isOwnField && n.isMember(value.left) ? value.left.object : value.left);
      return !!id && n.start(id) > n.start(fn) && n.end(id) < n.end(fn);
    }
    if (!n.isCall(value)) return false;
    const name = n.lastName(value);
    return (
      !!idioms.assertion(m, value) ||
      !!idioms.refusalBy(m, value) ||
      isLibraryCheck(m, value) ||
      name === "forEach" ||
      CATALOG["auth.checks"].begins(name) ||
      CATALOG["refusal.helpers"].within(name) ||
      CATALOG["statement.redirects"].has(name)
    );
  });
}

/** Adds a mutant in which a schema still converts what fits it, and passes on what does not. @param {Guards} g @param {n.Call} call */
function tolerate(g, call) {
  const [schema, name] = [n.receiver(call), n.lastName(call)];
  if (!schema || call.type !== "CallExpression") return;
  const [async, wait] = /Async$|^validate$/.test(name) ? ["async ", "await "] : ["", ""];
  const adapter = (/** @type {string} */ handler) =>
    `(schema:any) => ({ ${async}${name}(...given:any) { try { return ${wait}schema.${name}(...given); } ${handler} } })`;
  g.adapt(
    "refusal.statement",
    schema,
    adapter("catch { return given[0]; }"),
    adapter(`catch (error) { if (${weave.FIRE}) return given[0]; throw error; }`),
  );
}

module.exports = { find };
