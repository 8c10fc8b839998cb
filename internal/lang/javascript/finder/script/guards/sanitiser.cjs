// Finds the calls that make a value safe, and the statements that strip a secret.
"use strict";

const { CATALOG } = require("../catalog.cjs");
const n = require("../nodes.cjs");

/** @import * as t from "@babel/types" */
/** @import { Guards } from "./guards.cjs" */

// Operator refusal.sanitiser, revision 1.
// Passes a value on unchanged where it was escaped or cleaned: escapeHtml(x),
// DOMPurify.sanitize(x), path.basename(x) in a path that is being built, or a
// replace that takes out ".." or "<". Also keeps a header or a password that
// was deleted.
/** @param {Guards} g */
function find(g) {
  const m = g.module;
  for (const call of m.calls) {
    const [value] = call.arguments;
    const name = n.lastName(call);
    const owner = n.receiver(call);
    if (!value) {
      if (CATALOG["sanitiser.links"].has(name) && owner && g.definitions.library(m, owner) && g.isFree(call))
        g.unlink("refusal.sanitiser", call);
    } else if (/^replace(All)?$/.test(name)) {
      if (cleans(call) && g.isFree(call)) g.unlink("refusal.sanitiser", call);
    } else if (sanitises(g, call) && !n.isLiteral(value) && !n.isFunction(value) && value.type !== "SpreadElement") {
      const isUsed = m.parent(m.whole(call)).type !== "ExpressionStatement";
      const code = n.dotted(value) || n.isCall(value) ? m.flat(value) : `(${m.flat(value)})`;
      if (isUsed && m.fitsOneLine(value) && g.isFree(call)) g.replace("refusal.sanitiser", call, code);
    }
  }
  for (const stmt of m.all("ExpressionStatement")) {
    // Under a condition of its own, the site is that condition.
    const condition = m.above(stmt, (p) => p.type === "IfStatement" || n.isFunction(p));
    const isCovered =
      condition.type === "IfStatement" &&
      g.found.some((site) => site.start >= n.start(condition.test) && site.end <= n.end(condition.test));
    if (strips(stmt) && !isCovered && g.isFree(stmt)) g.refusal(stmt, () => g.remove("refusal.sanitiser", stmt));
  }
}

/** @param {Guards} g @param {n.Call} call */
function sanitises(g, call) {
  const m = g.module;
  const [name, full] = [n.lastName(call), m.fullName(call.callee)];
  if (CATALOG["sanitiser.path_functions"].has(full)) {
    // basename also serves to show a file's name, which guards nothing.
    const holder = m.parent(call);
    const uses = holder.type === "VariableDeclarator" && holder.id.type === "Identifier" ? m.uses(holder.id) : [call];
    const isJoined = (/** @type {t.Node} */ use) => {
      const outer = m.parent(use);
      return n.isCall(outer) && /^(join|resolve)$/.test(n.lastName(outer)) && outer.arguments[0] !== use;
    };
    return (
      call.arguments.length === 1 &&
      (uses.some(isJoined) || n.namesIn(call).some((each) => /^(req|request|ctx|originalname)$/.test(each)))
    );
  }
  const fn = m.function(call);
  // A sanitiser's call of itself, or of another as its whole work, would repeat the sites at its callers.
  if (fn && CATALOG["sanitiser.names"].has(m.nameOf(fn))) return false;
  if (CATALOG["sanitiser.functions"].has(full)) return true;
  // The global escape only encodes bytes.
  return CATALOG["sanitiser.names"].has(name) && (name !== "escape" || !!n.receiver(call) || !!m.binding(call.callee));
}

/** Whether a replace escapes markup, or takes out line breaks or "..". @param {n.Call} call */
function cleans(call) {
  const [pattern, text] = call.arguments;
  if (/^&(lt|gt|quot|apos|#x?\w+);$/.test(n.string(text))) return true;
  const source = pattern.type === "RegExpLiteral" ? pattern.pattern : n.string(pattern).replaceAll(".", "\\.");
  return text?.type === "StringLiteral" && !text.value && /\\\.\\\.(?!\\\.)|\[\\r\\n\]|<script|javascript:/.test(source);
}

/** Whether node is a name, a text or a pattern for a credential. @param {t.Node} node */
function namesSecret(node) {
  return CATALOG["sanitiser.secrets"].within(node.type === "RegExpLiteral" ? node.pattern : n.string(node) || n.lastName(node));
}

/**
 * Whether a statement deletes a credential from headers or from an object.
 * @param {t.Node} stmt @param {boolean} [inLoop] whether it is a loop over the names to delete
 */
function strips(stmt, inLoop = false) {
  const parts = inLoop ? n.walk(stmt) : stmt.type === "ExpressionStatement" ? [stmt.expression] : [];
  return parts.some((part) => {
    if (part.type === "UnaryExpression" && part.operator === "delete")
      return (
        n.isMember(part.argument) &&
        (inLoop ? parts : part.argument.computed && !n.string(part.argument.property) ? [] : [part.argument.property]).some(
          namesSecret,
        )
      );
    if (!n.isCall(part)) return false;
    const label = `${n.lastName(n.receiver(part))}.${n.lastName(part)}`;
    return CATALOG["sanitiser.header_removers"].has(label) && (inLoop ? parts : part.arguments).some(namesSecret);
  });
}

module.exports = { find, namesSecret, strips };
