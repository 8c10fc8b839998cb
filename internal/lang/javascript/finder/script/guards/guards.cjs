// The sites that the operators of this folder find in one file, and the edits that they share.
"use strict";

const { fingerprint } = require("../fingerprint.cjs");
const n = require("../nodes.cjs");
const { Sites } = require("../sites.cjs");
const { isUnimportant } = require("../unimportant.cjs");
const weave = require("../weave.cjs");
const { Definitions } = require("./definitions.cjs");

/** @import * as t from "@babel/types" */
/** @import { Span } from "../module.cjs" */
/** @import { Project } from "../project.cjs" */
/** @import { Patch } from "../weave.cjs" */

const ABOUT_ACCESS = /auth(?!ors?\b)|jwt|bearer|session|permission|password|user_?id|\.user\b|admin/i;

class Guards extends Sites {
  /** @param {Sites} base what the other operators found @param {Project} project @param {Project} withImports */
  constructor(base, project, withImports) {
    super(base.module);
    this.base = base;
    this.project = project;
    this.definitions = Definitions.of(withImports);
    /** The sites of the refusal operators outside this folder. */
    this.plain = base.found.filter((site) => site.operator.startsWith("refusal."));
    /** Whether the file draws a page. Its conditions choose what to show, and keep nobody out. */
    this.isView = base.module.nodes.some((node) => node.type === "JSXElement" || node.type === "JSXFragment");
    /** Whether the file deals with callers. Elsewhere a token is a lexer's, and "valid" is said of any data. */
    this.isAboutAccess = ABOUT_ACCESS.test(base.module.text);
    /** The lines on which a refusing statement starts, by their first offset. */
    this.taken = new Set(this.plain.map((site) => this.lineOf(site.start)));
  }

  /** @param {number} at */
  lineOf(at) {
    return at && this.module.text.lastIndexOf("\n", at - 1) + 1;
  }

  /** Whether node can take a site: it does not serve logging or a message, and its line has no refusal yet. @param {t.Node} node */
  isFree(node) {
    return !this.taken.has(this.lineOf(n.start(node))) && !this.base.refusals.has(node) && !isUnimportant(this.base, node);
  }

  /** Whether a site of any refusal operator starts in node. @param {t.Node} node */
  hasSiteIn(node) {
    const isInside = (/** @type {{start: number}} */ site) => n.start(node) <= site.start && site.start < n.end(node);
    return this.plain.some(isInside) || this.found.some(isInside);
  }

  /** Runs edit, which adds a site for a refusing statement or branch. @param {t.Node} node @param {() => void} edit */
  refusal(node, edit) {
    edit();
    this.refusals.add(node);
    this.taken.add(this.lineOf(n.start(node)));
    const site = this.found.at(-1);
    if (site?.node === node) site.check = this.check(site);
  }

  /** Runs edit, which adds a site that is a check of its own and applies to context. @param {string} context @param {() => void} edit */
  about(context, edit) {
    const before = this.found.length;
    edit();
    for (const site of this.found.slice(before))
      Object.assign(site, { context, check: site.start, variant: `${context} ${site.variant}` });
  }

  /**
   * Wraps statements. Without a semicolon a statement has the range of its expression, so the wrap takes in the blank
   * before it, to stay outside the wraps of that expression.
   * @param {t.Node} stmt @param {Span} span @param {string} before @param {string} after @returns {Patch[]}
   */
  #aroundStatements(stmt, [start, end], before, after) {
    const m = this.module;
    const isAmbiguous =
      stmt.type === "ExpressionStatement" && end === n.end(stmt) && m.text[end - 1] !== ";" && !this.base.skipped.has(stmt);
    if (!isAmbiguous) return [weave.around(m, [start, end], before, after)];
    return /[ \t]/.test(m.text[start - 1] ?? "") ? [weave.around(m, [start - 1, end], before, after)] : [];
  }

  /** Adds a mutant that skips a statement and those up to last, or makes a branch undefined. @param {string} operator @param {t.Node} node @param {t.Node} [last] */
  remove(operator, node, last = node) {
    const m = this.module;
    if (!n.isStatement(node)) return this.replace(operator, node, "undefined");
    /** @type {Span} */
    const span = [n.start(node), n.end(last)];
    const [before, after] = weave.conditional(m, node, "false");
    const [open, close] = weave.conditional(m, node, `!${weave.FIRE}`);
    this.add(operator, node, before + m.spliced(span) + after, this.#aroundStatements(node, span, open, close), { span });
  }

  /** Adds a mutant that returns value in place of a statement and those up to last. @param {string} operator @param {t.Node} node @param {t.Node} last @param {string} value */
  leave(operator, node, last, value) {
    const m = this.module;
    if (!n.isStatement(node)) return this.replace(operator, node, value);
    /** @type {Span} */
    const span = [n.start(node), n.end(last)];
    const exit = `return ${value}${m.typed ? " as never" : ""};`;
    const text = m.typed ? `{ if (true as boolean) ${exit} ${m.spliced(span)} }` : exit;
    this.add(operator, node, text, this.#aroundStatements(node, span, `{ if (${weave.FIRE}) ${exit} `, " }"), { span });
  }

  /**
   * Adds a mutant that puts the one-line code `other` in place of an expression. In TypeScript the original stays in a
   * dead branch, to keep its type and keep its imports used.
   * @param {string} operator @param {t.Node} node @param {string} other
   */
  replace(operator, node, other) {
    const m = this.module;
    const text = m.typed ? `(false as true ? ${m.code(node)} : (${other}) as never)` : other;
    this.add(operator, node, text, weave.either(m, node, other));
  }

  /**
   * Adds a mutant that passes an expression's value through adapter, the code of a function. That code marks with
   * `:any` the names that need a type in TypeScript.
   * @param {string} operator @param {t.Node} node @param {string} adapter @param {string} [woven] an adapter that asks the switch itself
   */
  adapt(operator, node, adapter, woven = `${weave.FIRE} ? (${adapter}) : (same:any) => same`) {
    const m = this.module;
    const callee = (/** @type {string} */ code) =>
      m.typed
        ? `((${code.replaceAll(":any", ": any")}) as unknown as <T>(value: T) => T)`
        : `(${code.replace(/this:any, |:any/g, "")})`;
    this.add(operator, node, `${callee(adapter)}(${m.code(node)})`, weave.wrap(m, node, `${callee(woven)}(`, ")"));
  }

  /** Adds a mutant that takes a property out of an object literal. @param {string} operator @param {t.Node} property */
  dropProperty(operator, property) {
    const m = this.module;
    const nothing = m.typed ? "{} as never" : "{}";
    const isConstant =
      property.type === "ObjectProperty" && n.walk(property.value).every((part) => /Literal$|^ArrayExpression$/.test(part.type));
    const next = m.next(n.end(property));
    /** @type {Span} */
    const span = [n.start(property), n.end(property)];
    const woven = [weave.around(m, span, `...(${weave.FIRE} ? ${nothing} : { `, " })")];
    // In TypeScript, the variables that it reads must stay in use.
    if (m.typed && !isConstant)
      return this.add(operator, property, `...(false as true ? { ${m.code(property)} } : ${nothing})`, woven);
    this.add(operator, property, "", woven, { span: [span[0], m.text[next] === "," ? next + 1 : span[1]] });
  }

  /** Returns the patch that calls another method while the mutant is on. @param {n.Member} callee @param {string} other @returns {Patch[]} */
  switchMethod(callee, other) {
    const m = this.module;
    const [start, end, name] = [m.after(callee.object), n.end(callee), n.lastName(callee)];
    const choice = `${weave.FIRE} ? "${other}" : "${name}"`;
    const before = `${callee.optional ? "?." : ""}[${m.typed ? `(${choice}) as "${name}"` : choice}]`;
    return /\s/.test(m.text.slice(start, end)) ? [] : [{ start, end, before, after: "", swap: true }];
  }

  /** Adds a mutant that calls another method. In TypeScript the call keeps its type. @param {string} operator @param {n.Call} call @param {string} other */
  rename(operator, call, other) {
    const { callee } = call;
    const m = this.module;
    if (!n.isMember(callee) || callee.computed || callee.optional) return;
    const text = m.typed ? `["${other}" as "${n.lastName(callee)}"]` : `.${other}`;
    this.add(operator, callee.property, text, this.switchMethod(callee, other), {
      span: [m.after(callee.object), n.end(callee)],
      variant: call.arguments.map(fingerprint).join(),
    });
  }

  /**
   * Adds a mutant that takes one call out of a chain such as a.b(1).c(2). The woven form calls valueOf instead, which
   * returns what it is called on. So does the plain one, where TypeScript would miss the call's type or its variables.
   * @param {string} operator @param {n.Call} call @param {boolean} [keepsType]
   */
  unlink(operator, call, keepsType = false) {
    const { callee } = call;
    const m = this.module;
    if (!n.isMember(callee) || callee.computed || callee.optional) return;
    const inside = call.arguments.flatMap((given) => n.walk(given));
    const isOnlyUsedHere = (/** @type {t.Node} */ part) => {
      const id = m.binding(part);
      return !!id && !inside.includes(id) && m.uses(id).every((use) => inside.includes(use));
    };
    if (m.typed && (keepsType || inside.some(isOnlyUsedHere))) return this.rename(operator, call, "valueOf");
    this.add(operator, callee.property, "", this.switchMethod(callee, "valueOf"), {
      span: [m.after(callee.object), n.end(call)],
      variant: call.arguments.map(fingerprint).join(),
    });
  }

  /**
   * Adds a mutant in which a condition is still evaluated, but always has the given value. In TypeScript the value is
   * cast, so that the condition keeps its type and what it narrows.
   * @param {string} operator @param {t.Node} node @param {boolean} value
   */
  decide(operator, node, value) {
    const m = this.module;
    if (!m.typed) return this.force(operator, node, value);
    if (this.isForced(node, value) || m.isReference(node)) return;
    this.markForced(node, value);
    const text = `(${this.operand(node)} ${value ? "|| (true as false)" : "&& (false as true)"})`;
    this.add(operator, node, text, weave.force(m, node, value));
  }
}

module.exports = { Guards };
