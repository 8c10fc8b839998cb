// Follows names to their definitions across a project's files, and says what the functions there do.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const http = require("../http.cjs");
const idioms = require("../idioms.cjs");
const n = require("../nodes.cjs");
const { originOf, unwrap } = require("./imports.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Project } from "../project.cjs" */
/** @typedef {{m: Module, node: t.Node}} Value */

const OURS = /^([.~#$]|@\/|(src|app|lib)\/)/;
// How many names or calls are followed. It also ends cycles.
const DEPTH = 3;

/** @type {WeakMap<Project, Definitions>} */
const known = new WeakMap();

class Definitions {
  /** The top-level values of all files, by name. A default export is under "default", and what Fastify is decorated with under ".name". @type {Map<string, Value[]>} */
  #values = new Map();

  /** @param {Project} project */
  static of(project) {
    const found = known.get(project) ?? new Definitions(project);
    known.set(project, found);
    return found;
  }

  /** @param {Project} project */
  constructor(project) {
    this.project = project;
    for (const m of project.modules) {
      for (const node of m.nodes) {
        const [name, value] = defined(node);
        if (name && value && !isPlaceholder(value) && (name[0] === "." || !m.function(node)))
          this.#values.set(name, [...(this.#values.get(name) ?? []), { m, node: value }]);
      }
    }
  }

  /** Returns the top-level functions of all files that have a name. @param {string} name */
  functionsNamed(name) {
    return (this.#values.get(name) ?? []).flatMap(({ m, node }) => (n.isFunction(node) ? [{ m, fn: node }] : []));
  }

  /** Returns the expression, function or class that a name stands for, or else node. @param {Module} m @param {t.Node} node @returns {Value} */
  resolve(m, node, depth = DEPTH) {
    node = unwrap(node.type === "SpreadElement" ? node.argument : node);
    const found = depth > 0 && n.dotted(node) ? this.#lookUp(m, node, depth) : undefined;
    return found ? this.resolve(found.m, found.node, depth - 1) : { m, node };
  }

  /** @param {Module} m @param {t.Node} node @param {number} depth @returns {Value | undefined} */
  #lookUp(m, node, depth) {
    const origin = originOf(m, n.isMember(node) ? node.object : node);
    if (origin && !OURS.test(origin.from)) return undefined;
    if (n.isMember(node)) {
      const object = this.resolve(m, node.object, depth - 1);
      const owner = object.node.type === "NewExpression" ? this.resolve(object.m, object.node.callee, depth - 1) : object;
      const holder = node.object.type === "ThisExpression" ? m.parent(m.above(node, (p) => p.type === "ClassBody")) : owner.node;
      const members =
        holder.type === "ObjectExpression" ? holder.properties : holder.type === "ClassDeclaration" ? holder.body.body : [];
      const member = members.find((p) => n.keyOf(p) === n.lastName(node));
      if (member) return { m: owner.m, node: ("value" in member && member.value) || member };
      if (!origin) return this.#values.get(`.${n.lastName(node)}`)?.[0];
    }
    if (!origin) {
      const id = m.binding(node);
      const value = id && m.parent(id).type === "ClassDeclaration" ? m.parent(id) : m.initial(node);
      return value ? { m, node: value } : undefined;
    }
    const name = n.isMember(node) ? n.lastName(node) : origin.name || "default";
    const file = origin.from
      .replace(/\/index(\.\w+)?$|\.[cm]?[jt]sx?$/, "")
      .split("/")
      .at(-1);
    const all = (this.#values.get(name) ?? []).filter((value) => value.m !== m);
    const inFile = all.filter((value) => value.m.name === file);
    // A name may be passed on by an index file, so one that is defined only once counts wherever it is.
    return inFile[0] ?? (name !== "default" && all.length === 1 ? all[0] : undefined);
  }

  /**
   * Returns the project's code behind an expression: for requireRole("admin") that of requireRole, and for
   * asyncHandler(check) that of check too.
   * @param {Module} m @param {t.Node} node @returns {Value[]}
   */
  code(m, node, depth = DEPTH) {
    const value = this.resolve(m, node);
    if (n.isFunction(value.node) || /^Class(Declaration|Expression)$/.test(value.node.type))
      return [
        value,
        ...(depth > 0
          ? [...laterValues(value), ...returnedMembers(value)].flatMap((later) => this.code(value.m, later, depth - 1))
          : []),
      ];
    const parts = n.isCall(value.node)
      ? [value.node.callee, ...value.node.arguments]
      : value.node.type === "ArrayExpression"
        ? value.node.elements
        : value.node.type === "ConditionalExpression"
          ? [value.node.consequent, value.node.alternate]
          : [];
    return depth > 0 ? parts.flatMap((part) => (part ? this.code(value.m, part, depth - 1) : [])) : [];
  }

  /** Whether some code can refuse, itself or in a function that it calls. Passing on an error does not count. @param {Value} value @returns {boolean} */
  refuses({ m, node }, depth = DEPTH - 1) {
    return n.walk(node).some((part) => {
      if (part.type === "ThrowStatement") return idioms.throws(m, part) && !isPassedOn(m, part.argument);
      if (http.sends(part) || http.isRejection(part)) return !isServerError(part);
      if (!n.isCall(part)) return false;
      const [first] = part.arguments;
      if (n.dotted(part.callee) === "next" && CATALOG["refusal.reason"].ends(n.dotted(first)) && !isPassedOn(m, first))
        return true;
      const operator = idioms.refusalBy(m, part);
      if (operator === "refusal.next" || operator === "refusal.reject") return !isPassedOn(m, part.arguments[0]);
      if (idioms.assertion(m, part) || isLibraryCheck(m, part) || this.isParse(m, part)) return true;
      if (CATALOG["statement.redirects"].has(n.lastName(part))) return true;
      // A function that is called for its value, such as a lookup, may throw without being a guard.
      const mayGuard =
        CATALOG["auth.checks"].begins(n.lastName(part)) ||
        part.arguments.some((a) => CATALOG["middleware.responses"].has(n.dotted(a)));
      if (this.project.helperCalled(m, part)) return true;
      return mayGuard && depth > 0 && this.project.callees(m, part).some((d) => this.refuses({ m: d.m, node: d.fn }, depth - 1));
    });
  }

  /** Returns the schema library that built a value, such as "zod", or "". @param {Module} m @param {t.Node} node @returns {string} */
  library(m, node, depth = DEPTH) {
    let root = n.bare(node);
    while (n.isCall(root) || n.isMember(root)) {
      if (n.isCall(root) && isUseOfSchema(root)) return "";
      root = unwrap(n.isCall(root) ? root.callee : root.object);
    }
    if (!root) return "";
    const from = originOf(m, root)?.from.replace(/\/(v\d|mini)$/, "") ?? "";
    if (CATALOG["constraint.libraries"].has(from)) return from;
    if (from === "celebrate" && n.dotted(root) === "Joi") return "joi";
    const value = this.resolve(m, root);
    return depth > 0 && value.node !== root && n.isCall(value.node) ? this.library(value.m, value.node, depth - 1) : "";
  }

  /** Whether call checks a value against a schema, and throws if it does not fit. @param {Module} m @param {n.Call} call */
  isParse(m, call) {
    const [owner, name] = [n.receiver(call), n.lastName(call)];
    if (!owner || !call.arguments.length || !CATALOG["statement.parsers"].has(name)) return false;
    const library = this.library(m, owner);
    // Joi's validate returns its error, and Yup's throws it.
    if (name === "validate")
      return library ? library === "yup" : m.parent(call).type === "AwaitExpression" && /schema/i.test(n.dotted(owner));
    return !!library || (!!n.dotted(owner) && /schema$/i.test(n.lastName(owner)));
  }
}

/** Whether an error was caught or handed in, and so is not the code's own. @param {Module} m @param {n.Maybe} error */
const isPassedOn = (m, error) => error?.type === "Identifier" && !m.initial(error);

/** Returns what else is assigned to a value's variable, as when a setting turns a guard on. @param {Value} value */
function laterValues({ m, node }) {
  const holder = m.parent(node);
  return (holder.type === "VariableDeclarator" ? m.uses(holder.id) : []).flatMap((use) => {
    const parent = m.parent(use);
    return parent.type === "AssignmentExpression" && parent.left === use ? [parent.right] : [];
  });
}

/** Returns the members of a list that a function returns, as protect does in app.use(...protect("admin")). @param {Value} value */
function returnedMembers({ m, node }) {
  const lists = (n.isFunction(node) ? m.results(node) : []).filter((result) => result.type === "ArrayExpression");
  return lists.flatMap(n.children);
}

/** Whether a call on a schema gives data, and no other schema. @param {n.Call} call */
const isUseOfSchema = (call) => /parse|validate|attempt|cast|matchedData|validationResult/i.test(n.lastName(call));

/** @param {t.Node} node @returns {[string, n.Maybe]} */
function defined(node) {
  if (node.type === "VariableDeclarator") return [n.dotted(node.id), node.init];
  if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") return [n.dotted(node.id), node];
  if (node.type === "ExportDefaultDeclaration") return ["default", node.declaration];
  if (n.isCall(node) && n.lastName(node) === "decorate") return [`.${n.string(node.arguments[0])}`, node.arguments[1]];
  const target = node.type === "AssignmentExpression" ? n.dotted(node.left) : "";
  if (node.type !== "AssignmentExpression" || !/^(module\.)?exports\b/.test(target)) return ["", undefined];
  return [target === "module.exports" ? "default" : n.lastName(node.left), node.right];
}

/** Whether node is the end of `exports.a = exports.b = void 0`, with which compiled code starts. @param {t.Node} node @returns {boolean} */
const isPlaceholder = (node) => (node.type === "AssignmentExpression" ? isPlaceholder(node.right) : n.isNullish(node));

/** Whether an answer has a 5xx status, which reports a failure and keeps nobody out. @param {t.Node} node */
function isServerError(node) {
  return n
    .walk(node, n.isFunction)
    .some((part) => Math.floor((n.number(part) ?? 0) / 100) === 5 || /^INTERNAL_SERVER/.test(n.lastName(part)));
}

/** Whether call is a library's check that says no by throwing. @param {Module} m @param {n.Call} call */
function isLibraryCheck(m, call) {
  return [m.fullName(call.callee), `.${n.lastName(call)}`].some(CATALOG["statement.checks"].has);
}

module.exports = { Definitions, isLibraryCheck, isServerError };
