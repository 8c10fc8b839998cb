// A parsed file, with each node's parent and each name's declaration.
"use strict";

const { basename, dirname } = require("node:path");
const n = require("./nodes.cjs");
const { isTypeScript } = require("./parse.cjs");

/** @import * as t from "@babel/types" */
/** @import { Source } from "./source.cjs" */
/** @typedef {[start: number, end: number]} Span */
/** @typedef {[start: number, end: number, text: string]} Edit */

const BLANK = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y;
const LINE_BREAK = /[\n\r\u2028\u2029]/;
const SCOPES = /^(Program|BlockStatement|StaticBlock|TSModuleBlock|SwitchStatement|CatchClause|For(In|Of)?Statement)$/;
// Nodes that cannot be put on one line: in them, a line break is content or stands for a semicolon.
const MULTILINE = /^(TemplateElement|StringLiteral|JSXText|BlockStatement|ClassBody)$/;

class Module {
  /** @param {string} path @param {Source} source @param {t.File} file */
  constructor(path, source, file) {
    this.path = path;
    this.source = source;
    this.text = source.text;
    this.program = file.program;
    this.comments = file.comments ?? [];
    this.typed = isTypeScript(path, source);
    const stem = basename(path).replace(/\.[^.]*$/, "");
    this.name = stem === "index" ? basename(dirname(path)) : stem;
    /** @type {Map<t.Node, t.Node>} */
    this.parents = new Map();
    /** @type {t.Node[]} */
    this.nodes = [this.program];
    for (const node of this.nodes) {
      for (const child of n.children(node)) {
        this.parents.set(child, node);
        this.nodes.push(child);
      }
    }
    this.nodes.sort((a, b) => n.start(a) - n.start(b));
    this.calls = this.nodes.filter(n.isCall);
    this.functions = this.nodes.filter(n.isFunction);
    /** @type {Map<t.Node, Map<string, t.Node>>} */
    this.scopes = new Map();
    for (const node of this.nodes) this.#declare(node);
  }

  /** @template {t.Node["type"]} T @param {T[]} types */
  all(...types) {
    return /** @type {Extract<t.Node, {type: T}>[]} */ (
      this.nodes.filter((node) => types.includes(/** @type {T} */ (node.type)))
    );
  }

  /** Returns node's parent. The program is its own parent. @param {t.Node} node */
  parent(node) {
    return this.parents.get(node) ?? this.program;
  }

  /**
   * Yields each child and its parent, from node up to the program.
   * @param {t.Node} node @returns {Generator<[child: t.Node, parent: t.Node]>}
   */
  *ancestry(node) {
    for (; node !== this.program; node = this.parent(node)) yield [node, this.parent(node)];
  }

  /**
   * Returns the nearest ancestor that `accepts` is true for, or else the program.
   * @param {t.Node} node @param {(node: t.Node) => boolean} accepts
   */
  above(node, accepts) {
    do node = this.parent(node);
    while (node !== this.program && !accepts(node));
    return node;
  }

  /** @param {t.Node} node */
  function(node) {
    const found = this.above(node, n.isFunction);
    return n.isFunction(found) ? found : undefined;
  }

  /** @param {t.Node} node */
  statement(node) {
    return n.isStatement(node) ? node : this.above(node, n.isStatement);
  }

  /** Returns node with the casts and the `await` around it. @param {t.Node} node @returns {t.Node} */
  whole(node) {
    const parent = this.parent(node);
    return n.core(parent) === n.core(node) && parent !== node ? this.whole(parent) : node;
  }

  /** Returns the statements from stmt to the end of its block, or undefined if stmt is not in a block. @param {t.Node} stmt */
  rest(stmt) {
    const parent = this.parent(stmt);
    const list = parent.type === "SwitchCase" ? parent.consequent : "body" in parent ? parent.body : undefined;
    if (!Array.isArray(list)) return undefined;
    const all = /** @type {t.Node[]} */ (list);
    return all.slice(all.indexOf(stmt));
  }

  /**
   * Returns what runs after stmt: the next statement, the loop that it ends an iteration of, or undefined if the
   * function ends.
   * @param {t.Node} stmt
   */
  successor(stmt) {
    for (const [child, parent] of this.ancestry(stmt)) {
      if (n.isFunction(parent)) break;
      if (n.isLoop(parent)) return parent;
      const later =
        parent.type === "SwitchStatement"
          ? parent.cases.filter((c) => n.start(c) > n.start(child)).flatMap((c) => c.consequent)
          : this.rest(child)?.slice(1);
      const next = later?.find((s) => s.type !== "FunctionDeclaration" && s.type !== "EmptyStatement");
      if (next) return next;
    }
    return undefined;
  }

  /** Whether node runs under a condition of its own function. @param {t.Node} node */
  isGuarded(node) {
    const found = this.above(
      node,
      (p) => n.isFunction(p) || /^(IfStatement|SwitchCase|CatchClause|ConditionalExpression)$/.test(p.type),
    );
    return found !== this.program && !n.isFunction(found);
  }

  /** Whether only the truth of node's value matters. @param {t.Node} node @returns {boolean} */
  isTested(node) {
    const parent = this.parent(node);
    if (parent.type === "UnaryExpression") return parent.operator === "!";
    if (parent.type === "LogicalExpression") return parent.operator !== "??" && this.isTested(parent);
    return parent.type !== "SwitchCase" && "test" in parent && parent.test === node;
  }

  /**
   * Whether wrapping node would change its meaning: it is a callee, a tag, part of a ?. chain or the operand of
   * delete.
   * @param {t.Node} node @returns {boolean}
   */
  isReference(node) {
    const parent = this.parent(node);
    if (n.isCast(parent)) return this.isReference(parent);
    if (n.isCall(parent) || parent.type === "NewExpression") return parent.callee === node;
    if (parent.type === "OptionalMemberExpression") return parent.object === node && !!n.bare(node)?.type.startsWith("Optional");
    return parent.type === "TaggedTemplateExpression" || (parent.type === "UnaryExpression" && parent.operator === "delete");
  }

  /** Returns the values that a function returns. @param {t.Function} fn @returns {t.Node[]} */
  results(fn) {
    if (fn.body.type !== "BlockStatement") return [fn.body];
    const values = n.walk(fn.body, n.isFunction).flatMap((s) => (s.type === "ReturnStatement" && s.argument ? [s.argument] : []));
    return values.sort((a, b) => n.start(a) - n.start(b));
  }

  /** Returns the name that a function or a class is given, or "". @param {t.Node} node */
  nameOf(node) {
    if ("id" in node && node.id) return n.lastName(node.id);
    if ("key" in node) return n.keyOf(node);
    const parent = this.parent(this.whole(node));
    if (parent.type === "VariableDeclarator") return n.lastName(parent.id);
    return parent.type === "AssignmentExpression" ? n.lastName(parent.left) : n.keyOf(parent);
  }

  /** Returns a name such as "Class.method" for the place of node. @param {t.Node} node */
  declaration(node) {
    const around = [node, ...Array.from(this.ancestry(node), ([, parent]) => parent)];
    const named = around.filter(
      (p) =>
        n.isFunction(p) ||
        /^(Class(Declaration|Expression)|TSModuleDeclaration)$/.test(p.type) ||
        (p !== node && this.#isHolder(p)),
    );
    return named
      .map((p) => this.nameOf(p))
      .filter(Boolean)
      .reverse()
      .join(".");
  }

  /**
   * Whether node declares a top-level variable that is no function or class, such as an object of handlers. The
   * functions in it are named after it.
   * @param {t.Node} node
   */
  #isHolder(node) {
    return (
      node.type === "VariableDeclarator" &&
      !this.function(node) &&
      !n.isFunction(n.bare(node.init)) &&
      node.init?.type !== "ClassExpression"
    );
  }

  /** @param {t.Node} node */
  #declare(node) {
    const isScope = (/** @type {t.Node} */ p) => SCOPES.test(p.type);
    if (node.type === "VariableDeclaration") {
      const scope = this.above(node, node.kind === "var" ? n.isFunction : isScope);
      for (const declarator of node.declarations) this.#bind(scope, declarator.id);
    } else if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") {
      this.#bind(this.above(node, isScope), node.id);
    } else if (node.type === "FunctionExpression") {
      this.#bind(node, node.id);
    } else if (node.type === "ImportDeclaration") {
      for (const specifier of node.specifiers) this.#bind(this.program, specifier.local);
    } else if (node.type === "CatchClause") {
      this.#bind(node, node.param);
    }
    if (n.isFunction(node)) for (const parameter of node.params) this.#bind(node, parameter);
  }

  /** @param {t.Node} scope @param {n.Maybe} pattern */
  #bind(scope, pattern) {
    if (pattern?.type === "Identifier") this.scopes.set(scope, (this.scopes.get(scope) ?? new Map()).set(pattern.name, pattern));
    else if (pattern?.type === "AssignmentPattern") this.#bind(scope, pattern.left);
    else if (pattern?.type === "ObjectProperty") this.#bind(scope, pattern.value);
    else if (pattern && pattern.type !== "Decorator") for (const part of n.children(pattern)) this.#bind(scope, part);
  }

  /** Returns the identifier that declares a variable, if this file has it. @param {n.Maybe} node */
  binding(node) {
    node = n.bare(node);
    if (node?.type !== "Identifier") return undefined;
    for (const [, scope] of this.ancestry(node)) {
      const found = this.scopes.get(scope)?.get(node.name);
      if (found) return found;
    }
    return undefined;
  }

  /** Returns what a variable is declared with. @param {n.Maybe} node @returns {n.Maybe} */
  initial(node) {
    const id = this.binding(node);
    const parent = id && this.parent(id);
    if (parent?.type === "FunctionDeclaration" && parent.id === id) return parent;
    return parent?.type === "VariableDeclarator"
      ? n.bare(parent.init)
      : parent?.type === "AssignmentPattern"
        ? n.bare(parent.right)
        : undefined;
  }

  /** Returns the other mentions of the variable that id declares. @param {t.Node} id */
  uses(id) {
    const name = n.lastName(id);
    const isKey = (/** @type {t.Node} */ use) => {
      const p = this.parent(use);
      return "computed" in p && !p.computed && ("key" in p ? p.key : p.property) === use;
    };
    const scope = this.above(id, (p) => this.scopes.get(p)?.get(name) === id);
    return n
      .walk(scope)
      .filter((use) => use.type === "Identifier" && use.name === name && use !== id && !isKey(use) && this.binding(use) === id);
  }

  /**
   * Returns the module and the name that an imported or required variable comes from. The name is "" for a whole
   * module.
   * @param {n.Maybe} node
   */
  origin(node) {
    const id = this.binding(node);
    if (!id) return undefined;
    const parent = this.parent(id);
    const holder = this.above(id, (p) => p.type === "VariableDeclarator" || n.isStatement(p) || n.isFunction(p));
    if (holder.type === "ImportDeclaration") {
      return { from: holder.source.value, name: parent.type === "ImportSpecifier" ? n.lastName(parent.imported) : "" };
    }
    const value = holder.type === "VariableDeclarator" ? n.bare(holder.init) : undefined;
    const call = n.isMember(value) ? value.object : value;
    if (!n.isCall(call) || n.dotted(call.callee) !== "require") return undefined;
    return { from: n.string(call.arguments[0]), name: n.isMember(value) ? n.lastName(value) : n.keyOf(parent) };
  }

  /**
   * Returns a dotted name with imports resolved: "process.exit" for an `exit` that is imported from node:process.
   * @param {n.Maybe} node @returns {string}
   */
  fullName(node) {
    node = n.bare(node);
    if (n.isMember(node))
      return n.dotted(node) && `${this.fullName(node.object)}.${n.lastName(node)}`.replace(/^globalThis\./, "");
    const origin = this.origin(node);
    if (!origin) return n.dotted(node);
    const from = basename(origin.from.replace(/^node:|\/(strict|index(\.\w+)?)$/g, "")).replace(/\.[cm]?[jt]sx?$/, "");
    return origin.name ? `${from}.${origin.name}` : from;
  }

  /** @param {t.Node} node */
  code(node) {
    return this.text.slice(n.start(node), n.end(node));
  }

  /** Returns the offset of the first token at or after the offset `at`. @param {number} at */
  next(at) {
    BLANK.lastIndex = at;
    BLANK.test(this.text);
    return BLANK.lastIndex;
  }

  /** Returns the offset of the token after node and its closing parentheses. @param {t.Node} node */
  after(node) {
    let at = this.next(n.end(node));
    while (this.text[at] === ")") at = this.next(at + 1);
    return at;
  }

  /** @param {t.BinaryExpression | t.LogicalExpression | t.AssignmentExpression} node @returns {Span} */
  operator(node) {
    const at = this.after(node.left);
    return [at, at + node.operator.length];
  }

  /** @param {Span} span @param {Edit[]} edits */
  spliced([start, end], ...edits) {
    let text = "";
    for (const [from, to, replacement] of edits.sort((a, b) => a[0] - b[0])) {
      text += this.text.slice(start, from) + replacement;
      start = to;
    }
    return text + this.text.slice(start, end);
  }

  /** Returns node's code on one line, without comments. @param {t.Node} node @param {Edit[]} edits */
  flat(node, ...edits) {
    const inside = this.comments.filter((c) => n.start(c) >= n.start(node) && n.end(c) <= n.end(node));
    const blanks = inside.map((c) => /** @type {Edit} */ ([n.start(c), n.end(c), " "]));
    return this.spliced([n.start(node), n.end(node)], ...edits, ...blanks).replace(/\s*[\n\r\u2028\u2029]\s*/g, " ");
  }

  /** Whether node can be put on one line, by flat, without changing its meaning. @param {t.Node} node */
  fitsOneLine(node) {
    if (!LINE_BREAK.test(this.code(node))) return true;
    // A type literal's members may be parted by line breaks alone.
    const hasTypeLiteral = this.typed && /(\bas|\bsatisfies|[:<])\s*\{\s*[\r\n]/.test(this.code(node));
    return !hasTypeLiteral && !n.walk(node).some((part) => MULTILINE.test(part.type) && LINE_BREAK.test(this.code(part)));
  }
}

module.exports = { Module };
