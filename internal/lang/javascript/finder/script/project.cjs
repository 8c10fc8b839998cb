// Facts that need all of a project's files: which functions are refusal helpers, and which return an exit status.
"use strict";

const { isBuiltin } = require("node:module");
const { CATALOG } = require("./catalog.cjs");
const http = require("./http.cjs");
const idioms = require("./idioms.cjs");
const { onlyLogs } = require("./unimportant.cjs");
const n = require("./nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "./module.cjs" */
/** @typedef {{m: Module, fn: t.Function}} Definition */
/**
 * A helper is a function whose only job is to refuse. Without a position it always refuses, as fail("…") does. With
 * one, it refuses unless that argument's truth equals `passes`, as ensure(ok) does. `returned` marks one that only
 * builds a response or a rejected promise, and refuses only if its result is returned. `collects` marks one that
 * records a reason and lets its caller carry on.
 * @typedef {{position?: number, passes?: boolean, returned?: boolean, collects?: boolean}} Helper
 */

// The methods of built-in types. On an object of unknown type, a call of one is not taken for a call into the
// project.
const COMMON = new Set(
  [Array, Map, Set, String, Promise, Object, Function].flatMap((kind) => Object.getOwnPropertyNames(kind.prototype)),
);

class Project {
  /** @type {Map<string, Definition[]>} */
  #definitions = new Map();
  /** @type {Map<t.Function, Helper | undefined>} */
  #helpers = new Map();

  /** @param {Module[]} modules @param {string[]} helpers */
  constructor(modules, helpers) {
    /** @type {string[]} */
    this.named = helpers;
    this.modules = modules;
    /** @type {Set<string>} */
    this.seen = new Set();
    for (const m of modules) {
      for (const fn of m.functions) {
        const name = m.nameOf(fn);
        if (!name) continue;
        if (!this.#definitions.get(name)?.push({ m, fn })) this.#definitions.set(name, [{ m, fn }]);
        this.#definesNamed({ m, fn });
      }
      for (const call of m.calls) this.#callsNamed(m, call);
    }
    this.mains = this.#findMains(modules);
  }

  /** Returns the functions of the project that a call may reach. @param {Module} m @param {n.Call} call @returns {Definition[]} */
  callees(m, call) {
    const owner = n.receiver(call);
    const local = m.initial(call.callee);
    if (n.isFunction(local)) return [{ m, fn: local }];
    const origin = m.origin(owner ?? call.callee);
    const name = (!owner && origin?.name) || n.lastName(call);
    const known = this.#definitions.get(name) ?? [];
    if (origin && (!owner || !origin.name)) {
      const exported = isBuiltin(origin.from) ? [] : known.filter((d) => !d.m.function(d.fn) && !d.fn.type.startsWith("Class"));
      const stem = m.fullName(owner ?? call.callee).split(".")[0];
      const inside = exported.filter((d) => d.m.name === stem);
      const isOurs = /^([.~#$]|@\/)/.test(origin.from);
      return isOurs && inside.length
        ? inside
        : exported.filter((d) => isOurs || d.m.path.includes(`/${origin.from.split("/").at(-1)}/`));
    }
    const methods = owner ? known.filter(isMethod) : [];
    const own = n.dotted(owner) === "this" ? methods.filter((d) => d.m === m) : [];
    return own.length || COMMON.has(name) || CATALOG["calls.builtin_methods"].has(name) ? own : methods;
  }

  /** @param {Module} m @param {n.Maybe} call @returns {Helper | undefined} */
  helperCalled(m, call) {
    if (!n.isCall(call)) return undefined;
    const kinds = this.callees(m, call).map((d) => this.#helper(d));
    const helper = new Set(kinds.map((kind) => JSON.stringify(kind))).size === 1 ? kinds[0] : undefined;
    if (helper?.position !== undefined) {
      const given = call.arguments.slice(0, helper.position + 1);
      if (
        given.length <= helper.position ||
        given.some((a) => a.type === "SpreadElement") ||
        n.isBoolean(given.at(-1), !!helper.passes)
      )
        return undefined;
    }
    return helper ?? (this.#callsNamed(m, call) ? {} : undefined);
  }

  /** @param {Definition} d */
  #helper(d) {
    if (!this.#helpers.has(d.fn)) {
      this.#helpers.set(d.fn, undefined); // in case it calls itself
      this.#helpers.set(d.fn, this.#infer(d) ?? (this.#definesNamed(d) ? {} : undefined));
    }
    return this.#helpers.get(d.fn);
  }

  /** @param {string} full */
  #isNamed(full) {
    const matches = this.named.filter((name) => `.${full}`.endsWith(`.${name}`));
    for (const name of matches) this.seen.add(name);
    return matches.length > 0;
  }

  /** @param {Definition} d */
  #definesNamed({ m, fn }) {
    return this.named.length > 0 && this.#isNamed(`${m.name}.${m.declaration(fn)}`);
  }

  /** @param {Module} m @param {n.Call} call */
  #callsNamed(m, call) {
    return (
      this.named.length > 0 &&
      (this.#isNamed(m.fullName(call.callee)) || this.#isNamed(n.dotted(call.callee) || n.lastName(call)))
    );
  }

  /** @param {Definition} d @returns {Helper | undefined} */
  #infer(d) {
    const { m, fn } = d;
    if (fn.generator || m.nameOf(fn) === "main" || ("kind" in fn && fn.kind !== "method")) return undefined;
    const names = n.parameters(fn);
    let body = n.steps(fn.body);
    const last = body.at(-1);
    if (last?.type === "ReturnStatement" && n.dotted(last.argument) && names.includes(n.dotted(last.argument)))
      body = body.slice(0, -1);
    const always = this.#onlyRefuses(d, body);
    const [check, ...others] = body;
    if (always || check?.type !== "IfStatement") return always;
    const [first, ...more] = n.steps(check.consequent);
    const leaves = first?.type === "ReturnStatement" && !more.length && !n.isCall(n.core(first.argument));
    if (!leaves && (others.length || check.alternate)) return undefined;
    const refusal = this.#onlyRefuses(d, leaves ? [...n.steps(check.alternate), ...others] : n.steps(check.consequent));
    const [test, passes] = n.withoutNot(check.test, leaves);
    const position = test.type === "Identifier" ? names.indexOf(test.name) : -1;
    return refusal && !refusal.returned && position >= 0 ? { position, passes } : undefined;
  }

  /** @param {Definition} d @param {t.Node[]} block @returns {Helper | undefined} */
  #onlyRefuses({ m, fn }, block) {
    const work = block.filter((stmt) => !onlyLogs(stmt) && !preparesMessage(stmt));
    if (work.length === 2 && work[1].type === "ReturnStatement" && !n.isCall(n.core(work[1].argument))) work.pop();
    if (work.length !== 1) return undefined;
    const [stmt] = work;
    const value = n.core(n.valueOf(stmt));
    if (idioms.throws(m, stmt) || (idioms.exitStatus(m, value) && CATALOG["refusal.helpers"].within(m.nameOf(fn)))) return {};
    if (http.isRejection(value) || (n.isCall(value) && n.dotted(value.callee) === "Promise.reject")) return { returned: true };
    const operator = idioms.refusalBy(m, value);
    // errors.push(...check(x)) may add nothing, so it does not always refuse.
    if (operator === "refusal.collect")
      return n.isCall(value) && value.arguments.some((a) => a.type === "SpreadElement") ? undefined : { collects: true };
    const inner = operator ? {} : this.helperCalled(m, value);
    return inner?.position === undefined ? inner : undefined;
  }

  /**
   * Returns the calls of a helper, if it is private to its file and is used only by being called. Otherwise returns
   * none.
   * @param {Definition} d
   */
  privateCalls(d) {
    const { m, fn } = d;
    const holder = fn.type === "FunctionDeclaration" ? fn : m.parent(fn);
    const isDeclared = holder.type === "FunctionDeclaration" || holder.type === "VariableDeclarator";
    const isPrivate = fn.type === "ClassPrivateMethod" || (fn.type === "ClassMethod" && fn.accessibility === "private");
    if (!(isPrivate || (isDeclared && !m.parent(m.statement(holder)).type.startsWith("Export"))) || !this.#infer(d)) return [];
    const uses =
      isDeclared && holder.id ? m.uses(holder.id) : m.nodes.filter((use) => n.isMember(use) && n.lastName(use) === m.nameOf(fn));
    const calls = uses.map((use) => m.parent(use));
    return calls.every((call, i) => n.isCall(call) && call.callee === uses[i]) ? calls : [];
  }

  /** Returns the functions whose result is an exit status. @param {Module[]} modules */
  #findMains(modules) {
    const pending = modules
      .filter((m) => m.text.includes("exit"))
      .flatMap((m) => m.nodes.flatMap((node) => this.delegates(m, idioms.exitStatus(m, node))));
    /** @type {Set<t.Function>} */
    const mains = new Set();
    for (const { m, fn } of pending) {
      if (!mains.has(fn)) pending.push(...m.results(fn).flatMap((value) => this.delegates(m, value)));
      mains.add(fn);
    }
    return mains;
  }

  /**
   * Returns the functions of the project whose result is the exit status, as main's is in process.exit(main()).
   * @param {Module} m @param {n.Maybe} status
   */
  delegates(m, status) {
    const id = m.binding(status);
    // As in main().then((code) => process.exit(code)).
    const then = id && n.isFunction(m.parent(id)) ? m.parent(m.parent(id)) : undefined;
    const call = n.core(n.isCall(then) && n.lastName(then) === "then" ? n.receiver(then) : status);
    return n.isCall(call) ? this.callees(m, call) : [];
  }
}

/** @param {Definition} d */
function isMethod({ m, fn }) {
  const parent = m.parent(fn);
  return "key" in fn || "key" in parent || (parent.type === "AssignmentExpression" && n.isMember(parent.left));
}

/** Whether stmt only builds a message or an error, or sets a flag. @param {t.Node} stmt */
function preparesMessage(stmt) {
  if (stmt.type === "VariableDeclaration") return !n.walk(stmt).some((part) => part.type === "AwaitExpression");
  const value = stmt.type === "ExpressionStatement" ? stmt.expression : undefined;
  if (value?.type !== "AssignmentExpression" || http.sends(value) || n.lastName(value.left) === "exitCode") return false;
  return !n.isMember(value.left) || /^(e|err|error)$/.test(n.dotted(value.left.object)) || value.right.type === "BooleanLiteral";
}

module.exports = { Project };
