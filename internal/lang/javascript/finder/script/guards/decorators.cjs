// Finds the guards and pipes of NestJS, and the rules of class-validator.
"use strict";

const access = require("../access.cjs");
const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");
const adapters = require("./adapters.cjs");
const { nameOf } = require("./imports.cjs");

/** @import * as t from "@babel/types" */
/** @import { Module } from "../module.cjs" */
/** @import { Guards } from "./guards.cjs" */

const OPERATOR = "refusal.attachment";

/** @param {Guards} g */
function findGuards(g) {
  const m = g.module;
  for (const call of m.calls) {
    const name = nameOf(call);
    const holder = m.parent(call);
    const context = holder.type === "Decorator" ? targetOf(m, holder) : name;
    for (const given of call.arguments) {
      if (given.type === "SpreadElement") continue;
      if (CATALOG["attachment.guard_lists"].has(name)) g.about(context, () => openGuard(g, given));
      else if (CATALOG["attachment.pipes"].has(n.lastName(given))) g.about(context, () => openPipe(g, given));
    }
  }
  for (const provider of m.all("ObjectExpression")) {
    const guard = n.lastName(n.property(provider, "provide")) === "APP_GUARD" ? n.property(provider, "useClass") : undefined;
    if (guard) g.about("APP_GUARD", () => g.adapt(OPERATOR, guard, adapters.GUARD_CLASS));
    const pipe = n.lastName(n.property(provider, "provide")) === "APP_PIPE" ? n.property(provider, "useValue") : undefined;
    if (pipe && CATALOG["attachment.pipes"].has(n.lastName(pipe))) g.about("APP_PIPE", () => openPipe(g, pipe));
  }
  for (const decorator of m.all("Decorator")) {
    const name = n.lastName(decorator.expression);
    // A parameter's decorator gives it a value, and a field's is a constraint.
    const isOnCode = /^Class(Method|Declaration|Expression)$/.test(m.parent(decorator).type);
    const attachesGuards = (/** @type {t.Node} */ part) =>
      n.isCall(part) && CATALOG["attachment.guard_lists"].has(n.lastName(part));
    if (!isOnCode || CATALOG["attachment.guard_lists"].has(name)) continue;
    const isGuard = access.isGuard(name) || CATALOG["auth.decorators"].has(name) || CATALOG["attachment.decorators"].has(name);
    if (isGuard || g.definitions.code(m, decorator.expression).some((each) => n.walk(each.node).some(attachesGuards)))
      g.about(targetOf(m, decorator), () => undecorate(g, OPERATOR, decorator));
  }
}

/** Returns the name of the class, method or field that a decorator is on. @param {Module} m @param {t.Node} decorator */
function targetOf(m, decorator) {
  const field = n.keyOf(m.parent(decorator));
  const place = m.declaration(decorator);
  return field && !n.isFunction(m.parent(decorator)) ? `${place}.${field}` : place;
}

/** @param {Guards} g @param {t.Node} guard */
function openGuard(g, guard) {
  const { node } = g.definitions.resolve(g.module, guard);
  const isPassport =
    nameOf(node) === "AuthGuard" ||
    ("superClass" in node && n.lastName(node.superClass) === "AuthGuard" && n.isCall(node.superClass));
  const writes = n
    .walk(node)
    .some((part) => part.type === "AssignmentExpression" && n.namesIn(part.left).some((name) => /^req(uest)?$/.test(name)));
  if (node.type !== "NewExpression" && (isPassport || writes)) g.adapt(OPERATOR, guard, adapters.GUARD_CLASS);
  else g.replace(OPERATOR, guard, "{ canActivate: () => true }");
}

/** @param {Guards} g @param {t.Node} pipe */
function openPipe(g, pipe) {
  if (pipe.type === "NewExpression") g.adapt(OPERATOR, pipe, adapters.PIPE);
  else if (n.dotted(pipe) && g.module.parent(g.module.parent(pipe)).type === "Decorator")
    g.adapt(OPERATOR, pipe, `(Pipe:any) => (${adapters.PIPE})(new Pipe())`);
}

/** @param {Guards} g */
function findRules(g) {
  const m = g.module;
  const isRule = (/** @type {t.Decorator} */ d) =>
    n.isCall(d.expression) && m.origin(d.expression.callee)?.from === "class-validator";
  const rules = m.all("Decorator").filter(isRule);
  // With whitelist, a field that has no decorator left would be stripped from good requests too.
  const whitelists = rules.length > 0 && g.project.modules.some((each) => /\bwhitelist\s*:\s*true/.test(each.text));
  for (const rule of rules) {
    if (CATALOG["constraint.lenient_decorators"].has(n.lastName(rule.expression))) continue;
    const isAlone = rules.every((other) => other === rule || m.parent(other) !== m.parent(rule));
    const instead = whitelists && isAlone ? `${requireIn(g)}("class-validator").Allow()` : undefined;
    g.about(targetOf(m, rule), () => undecorate(g, "refusal.constraint", rule, instead));
  }
}

/** Returns the code of a require function. ES modules have none, and are known by the endings in their imports. @param {Guards} g */
function requireIn(g) {
  const mayBeModule = g.project.modules.some((each) => /\bfrom ["']\.[^"']*\.m?js["']/.test(each.text));
  return mayBeModule ? 'process.getBuiltinModule("module").createRequire(process.cwd() + "/")' : "require";
}

/** @param {Guards} g @param {string} operator @param {t.Decorator} decorator @param {string} [instead] */
function undecorate(g, operator, decorator, instead = "() => {}") {
  const m = g.module;
  const { expression } = decorator;
  // In TypeScript the original stays in a dead branch, to keep its import used.
  const text = m.typed ? `@(false as true ? ${m.code(expression)} : (${instead}) as never)` : `@(${instead})`;
  // @a.b is called with a as `this`, which the woven form would lose.
  g.add(operator, decorator, text, n.isMember(expression) ? [] : weave.either(m, expression, instead));
}

module.exports = { findGuards, findRules };
