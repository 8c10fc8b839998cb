// Finds the scopes that are written in SQL.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");
const weave = require("../weave.cjs");
const { isNegated, isOwner } = require("./owners.cjs");

/** @import * as t from "@babel/types" */
/** @import { Guards } from "./guards.cjs" */

const COLUMN = /(?<![\w."$])(?:(?:\w+|"\w+")\.)?(\w+|"\w+")/.source;
// ?, $1, :name, :...names, @name or ${…}.
const PARAMETER = /(?:\?\d*|\$\d+(?:::\w+(?:\[\])?)?|(?::\.\.\.|[:@$])\w+|\$\{[^{}]*\}|'\$\{[^{}]*\}')/.source;
const CONDITION = new RegExp(
  String.raw`${COLUMN}(?:\s*=\s*${PARAMETER}(?![\w?:.(])|(?:\s+IN|\s*=\s*ANY)\s*\(${PARAMETER}\))`,
  "gi",
);

/** @param {Guards} g */
function find(g) {
  for (const text of g.module.all("StringLiteral", "TemplateLiteral")) widen(g, text);
}

/** @param {Guards} g @param {t.StringLiteral | t.TemplateLiteral} text */
function widen(g, text) {
  const m = g.module;
  const holder = m.parent(text);
  if ((holder.type === "ObjectProperty" && holder.key === text) || holder.type === "JSXAttribute") return;
  const node = holder.type === "TaggedTemplateExpression" ? holder : text;
  // The quotes are blanked, so that they are not taken for those of a column.
  const code = text.type === "StringLiteral" ? ` ${m.code(text).slice(1, -1)} ` : m.code(node);
  const isClause = n.isCall(holder) && CATALOG["scope.clauses"].has(n.lastName(holder)) && holder.arguments[0] === text;
  for (const match of code.matchAll(CONDITION)) {
    const before = code.slice(0, match.index);
    const keyword = before.match(/\b(where|set|on|select|values)\b/gi)?.at(-1);
    const isInWhere = keyword ? keyword.toLowerCase() === "where" : isClause || /^.\s*AND\b/.test(code);
    const column = match[1].replaceAll('"', "");
    if (!isInWhere || !isOwner(column) || endsUnderNot(before) || isNegated(m, node) || !g.isFree(node)) continue;
    const start = n.start(node) + match.index;
    const span = /** @type {[number, number]} */ ([start, start + match[0].length]);
    const wider = `(${match[0]} OR 1 = 1)`;
    // The woven copy must add no line, so its line breaks become escapes. That cannot be done inside ${…}.
    const copy = m.spliced([n.start(node), n.end(node)], [...span, wider]);
    const canCopy =
      !/\\\r?\n/.test(copy) && !n.children(text).some((part) => part.type !== "TemplateElement" && /\n/.test(m.code(part)));
    const woven = canCopy ? weave.either(m, node, copy.replace(/\r?\n/g, "\\n")) : [];
    g.about(column, () => g.add("refusal.scope", node, wider, woven, { span }));
  }
}

/** Whether some SQL ends after a NOT, or in the open bracket of one. @param {string} code @returns {boolean} */
function endsUnderNot(code) {
  const shorter = code.replace(/\([^()]*\)/g, "_");
  return shorter === code ? /\bNOT\s*((EXISTS|IN)\s*)?(\(|$)/i.test(code) : endsUnderNot(shorter);
}

module.exports = { find };
