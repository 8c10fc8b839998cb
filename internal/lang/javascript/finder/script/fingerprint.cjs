// Writes a syntax tree as text that does not depend on the code's layout. Mutant ids are made from it, so that
// reformatting does not change them.
"use strict";

const { createHash } = require("node:crypto");
const { keyOf } = require("./nodes.cjs");

/** @import * as t from "@babel/types" */

// Of the fields that are not nodes, only these are written. So a field that a later parser adds changes no ids.
const FIELDS = new Set(
  "name value operator kind computed optional prefix async generator await delegate static pattern flags importKind exportKind".split(
    " ",
  ),
);
const LAYOUT = new Set(["loc", "extra", "comments", "errors", "interpreter"]);
const LONGEST = 200;

/** @type {WeakMap<t.Node, string>} */
const known = new WeakMap();

/** @param {string} text */
const digest = (text) => createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 32);

/** @param {t.Node} node @returns {string} */
function fingerprint(node) {
  let text = known.get(node);
  if (text === undefined) {
    text = describe(node);
    if (text.length > LONGEST) text = digest(text);
    known.set(node, text);
  }
  return text;
}

/** @param {t.Node} node */
function describe(node) {
  if (node.type === "EmptyStatement") return "";
  if (node.type === "JSXText") return node.value.trim().replace(/\s+/g, " ");
  if (node.type === "JSXExpressionContainer" && node.expression.type === "StringLiteral" && node.expression.value === " ")
    return "";
  if (node.type === "TemplateElement") return JSON.stringify(node.value.raw);
  const parts = [];
  for (const [field, value] of Object.entries(node).sort(([a], [b]) => (a < b ? -1 : 1))) {
    let text = "";
    if (field === "key" && keyOf(node)) text = keyOf(node);
    else if (field === "flags") text = [...value].sort().join("");
    else if (Array.isArray(value) && !LAYOUT.has(field))
      text = value
        .map((part) => (part ? fingerprint(part) : "hole"))
        .filter(Boolean)
        .join();
    else if (value?.type && !LAYOUT.has(field)) text = fingerprint(value);
    else if (FIELDS.has(field) && value) text = JSON.stringify(String(value));
    if (text) parts.push(`${field}:${text}`);
  }
  return `${node.type}(${parts.join(" ")})`;
}

/** Whether two expressions are written alike. @param {t.Node | null | undefined} a @param {t.Node | null | undefined} b */
const same = (a, b) => !!a && !!b && fingerprint(a) === fingerprint(b);

module.exports = { digest, fingerprint, same };
