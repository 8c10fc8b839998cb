// The sites of one file, and the edits that several operators share.
"use strict";

const { fingerprint } = require("./fingerprint.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Edit, Module, Span } from "./module.cjs" */
/** @import { Patch } from "./weave.cjs" */
/** @typedef {{operator: string, node: t.Node, start: number, end: number, replacement: string, patches: Patch[], variant: string, context?: string, check?: number, retired?: boolean}} Site */

const LOOSE =
  /^((Logical|Conditional|Assignment|Sequence|Yield|ArrowFunction|Function|Class|Object|TSAs|TSSatisfies)Expression)$/;

/**
 * Collects the mutants of one file. The families run in turn, and each uses refusals, skipped and isForced to avoid
 * repeating an earlier one's edit.
 */
class Sites {
  /** @type {Set<string>} */
  #edits = new Set();
  /** @type {Set<string>} */
  #forced = new Set();

  /** @param {Module} module */
  constructor(module) {
    this.module = module;
    /** @type {Site[]} */
    this.found = [];
    /** The statements and expressions that refuse. @type {Set<t.Node>} */
    this.refusals = new Set();
    /** The nodes that some mutant removes entirely. @type {Set<t.Node>} */
    this.skipped = new Set();
  }

  /**
   * Adds a mutant that replaces node, or a span, by text. patches are its woven form; without any, the mutant is
   * run from its plain form, which is slower. variant goes into the id, to tell apart mutants of one operator at
   * one node.
   * @param {string} operator @param {t.Node} node @param {string} text @param {Patch[]} patches @param {{span?: Span, variant?: string}} [options]
   */
  add(operator, node, text, patches, { span = [n.start(node), n.end(node)], variant = "" } = {}) {
    const m = this.module;
    const [start, end] = span;
    const key = `${span} ${text}`;
    if (this.#edits.has(key) || text === m.text.slice(start, end)) return;
    this.#edits.add(key);
    if (!n.isStatement(node)) {
      const opens = start === n.start(node) && weave.opensStatement(m, node) && m.rest(m.statement(node));
      if (opens && /^[([`+\-/<]/.test(text) && text[0] !== m.text[start]) text = `;${text}`;
      if (weave.closesStatement(m, node)) [text, patches] = [end === n.end(node) ? `${text};` : text, []];
    }
    const replacement = (fuses(m.text[start - 1], text[0]) ? " " : "") + text + (fuses(text.at(-1), m.text[end]) ? " " : "");
    this.found.push({ operator, node, start, end, replacement, patches, variant });
  }

  /**
   * Adds a mutant that replaces a range within an expression. It is woven only if the expression fits on one line.
   * @param {string} operator @param {t.Node} node @param {Edit} edit
   */
  edit(operator, node, [start, end, text]) {
    const m = this.module;
    this.add(operator, node, text, m.fitsOneLine(node) ? weave.either(m, node, m.flat(node, [start, end, ` ${text} `])) : [], {
      span: [start, end],
    });
  }

  /**
   * Adds a mutant that skips a statement, and those after it up to last.
   * @param {string} operator @param {t.Node} stmt @param {t.Node} [last]
   */
  skip(operator, stmt, last = stmt) {
    const m = this.module;
    if (this.skipped.has(stmt)) return;
    for (const each of m.rest(stmt) ?? [stmt]) if (n.end(each) <= n.end(last)) this.skipped.add(each);
    /** @type {Span} */
    const span = [n.start(stmt), n.end(last)];
    const [before, after] = weave.conditional(m, stmt, "false");
    this.add(operator, stmt, before + m.spliced(span) + after, weave.skip(m, stmt, span), { span });
  }

  /**
   * Adds a mutant that skips an expression statement which may hold other sites. The woven form wraps the
   * expression, not the statement: without a semicolon both have the same range, and a statement could end up
   * inside the wrap of an expression.
   * @param {string} operator @param {t.ExpressionStatement} stmt
   */
  drop(operator, stmt) {
    const m = this.module;
    const [before, after] = weave.conditional(m, stmt, "false");
    const woven = weave.closesStatement(m, stmt.expression) ? [] : weave.wrap(m, stmt.expression, `${weave.FIRE} || (`, ")");
    this.add(operator, stmt, before + m.code(stmt) + after, woven);
  }

  /**
   * Adds a mutant that makes an expression undefined. In TypeScript the original stays in a dead branch, to keep its
   * type and keep its imports used.
   * @param {string} operator @param {t.Node} node
   */
  omit(operator, node) {
    const m = this.module;
    this.skipped.add(node);
    const text = m.typed ? `(false as true ? ${m.code(node)} : undefined as never)` : "undefined";
    this.add(operator, node, text, weave.either(m, node, "undefined"));
  }

  /**
   * Adds a mutant in which a condition is still evaluated, but always has the given value.
   * @param {string} operator @param {t.Node} node @param {boolean} value
   */
  force(operator, node, value) {
    const m = this.module;
    if (this.isForced(node, value) || m.isReference(node)) return;
    this.markForced(node, value);
    const text = this.forced(node, value);
    const fits = n.isStatement(m.parent(node)) || node.extra?.parenthesized;
    this.add(operator, node, fits ? text : `(${text})`, weave.force(m, node, value));
  }

  /** @param {t.Node} node @param {boolean} value */
  forced(node, value) {
    return n.isBoolean(node, !value) ? String(value) : `${this.operand(node)} ${value ? "|| true" : "&& false"}`;
  }

  /** @param {t.Node} node @param {boolean} value */
  markForced(node, value) {
    this.#forced.add(forcing(node, value));
  }

  /** @param {t.Node} node @param {boolean} value */
  isForced(node, value) {
    return this.#forced.has(forcing(node, value));
  }

  /** Returns node's code in a form that can stand beside && and ||, and start a statement. @param {t.Node} node */
  operand(node) {
    const code = this.module.code(node);
    return LOOSE.test(node.type) || /^(\{|(function|class|async)\b)/.test(code) ? `(${code})` : code;
  }

  /** Returns the innermost condition under which node runs. @param {t.Node} node @returns {{text: string, span: Span, fingerprint: string} | undefined} */
  guard(node) {
    const m = this.module;
    for (const [child, parent] of m.ancestry(node)) {
      const branches = parent.type === "IfStatement" || parent.type === "ConditionalExpression";
      if ((branches || parent.type === "WhileStatement") && child !== parent.test) {
        return this.#condition(parent.test, branches && child === parent.alternate ? "!(_)" : "_");
      }
      if (parent.type === "LogicalExpression" && child === parent.right && this.refusals.has(child)) {
        return this.#condition(parent.left, { "&&": "_", "||": "!(_)", "??": "(_) == null" }[parent.operator]);
      }
      if (parent.type === "SwitchCase" && child !== parent.test) {
        return parent.test ? this.#condition(parent.test, "case _") : keyword(parent, "default");
      }
      if (parent.type === "CatchClause") return keyword(parent, "catch");
    }
    return undefined;
  }

  /** @param {t.Node} test @param {string} form */
  #condition(test, form) {
    const span = /** @type {Span} */ ([n.start(test), n.end(test)]);
    return { text: form.replace("_", () => this.module.flat(test)), span, fingerprint: form + fingerprint(test) };
  }

  /** Returns the start of the check or the statement that a site is part of. @param {Site} site */
  check(site) {
    if (site.check !== undefined) return site.check;
    const m = this.module;
    const stmt = m.statement(site.node);
    const branch = m.parent(stmt).type === "BlockStatement" ? m.parent(stmt) : stmt;
    const parent = m.parent(branch);
    return n.start(this.refusals.has(stmt) && parent.type === "IfStatement" && parent.consequent === branch ? parent : stmt);
  }
}

/** @param {t.Node} node @param {string} text */
function keyword(node, text) {
  return { text, span: /** @type {Span} */ ([n.start(node), n.start(node) + text.length]), fingerprint: text };
}

/** @param {t.Node} node @param {boolean} value */
function forcing(node, value) {
  const [inner, truth] = n.withoutNot(node, value);
  return `${n.start(inner)} ${n.end(inner)} ${truth}`;
}

/** Whether two characters side by side would become one token, or open a comment. */
function fuses(a = " ", b = " ") {
  return /^([\w$]{2}|\+\+|--|\/[/*]|\*\/|<[!<]|!=)$/.test(a + b);
}

module.exports = { Sites };
