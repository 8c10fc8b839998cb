// Edits that only a test with two of something can catch.
"use strict";

const { CATALOG } = require("./catalog.cjs");
const { same } = require("./fingerprint.cjs");
const { inLoopHead, isUnimportant } = require("./unimportant.cjs");
const n = require("./nodes.cjs");
const weave = require("./weave.cjs");

/** @import * as t from "@babel/types" */
/** @import { Edit, Module, Span } from "./module.cjs" */
/** @import { Sites } from "./sites.cjs" */

/** @param {Sites} sites */
function find(sites) {
  const m = sites.module;
  for (const loop of m.all("ForOfStatement", "ForStatement")) {
    if (m.function(loop) && canRepeat(loop) && !isUnimportant(sites, loop)) firstIteration(sites, loop);
  }
  for (const call of m.calls) {
    if (m.function(call) && !isUnimportant(sites, call) && !inLoopHead(m, call)) firstElement(sites, call);
  }
  for (const node of m.nodes) {
    const passes = withoutDuplicate(m, node);
    if (passes !== undefined && !isUnimportant(sites, node) && !inLoopHead(m, node))
      sites.force("cardinality.duplicate", node, passes);
  }
  shortenKeys(sites);
}

/** Whether a loop can have a second iteration. @param {t.Loop} loop */
function canRepeat(loop) {
  const leaves = /^(Break|Return|Throw)Statement$/.test(n.steps(loop.body).at(-1)?.type ?? "");
  return !leaves || n.walk(loop.body, n.isFunction).some((stmt) => stmt.type === "ContinueStatement");
}

/** @param {n.Maybe} node */
const isSingle = (node) =>
  node?.type === "ArrayExpression" && node.elements.length < 2 && node.elements[0]?.type !== "SpreadElement";

// Operator cardinality.first, revision 1.
// Examines only the first element: in for…of, a loop that counts through a
// list, or every, some, find, filter, map and their kin.
/** @param {Sites} sites @param {t.ForOfStatement | t.ForStatement} loop */
function firstIteration(sites, loop) {
  const m = sites.module;
  if (loop.type === "ForOfStatement") {
    const items = loop.right;
    if (!loop.await && !isSingle(items))
      sites.add("cardinality.first", items, `[...${sites.operand(items)}].slice(0, 1)`, weave.through(m, items, "first"));
    return;
  }
  const { init, test, update } = loop;
  const counter = update?.type === "UpdateExpression" && update.operator === "++" ? n.dotted(update.argument) : "";
  const fromZero =
    init?.type === "VariableDeclaration" && init.declarations.some((d) => n.dotted(d.id) === counter && n.number(d.init) === 0);
  if (!fromZero || test?.type !== "BinaryExpression" || test.operator !== "<" || n.dotted(test.left) !== counter) return;
  if (!n.isSize(test.right) && !n.isSize(m.initial(test.right))) return;
  sites.add(
    "cardinality.first",
    test,
    `${m.code(test)} && ${counter} < 1`,
    weave.wrap(m, test, "(", ` && (${counter} < 1 || !${weave.FIRE}))`),
  );
}

/** @param {Sites} sites @param {n.Call} call */
function firstElement(sites, call) {
  const m = sites.module;
  const { callee } = call;
  if (callee.type !== "MemberExpression" || callee.computed || callee.object.type === "Super" || isSingle(callee.object)) return;
  const name = n.lastName(call);
  const items = callee.object;
  // The edit inserts slice(0, 1), so it needs an array. Sets and maps have forEach too, and iterators and streams
  // have the other methods, but none of them has slice.
  const isIterator = n.isCall(items) && !items.arguments.length && /^(keys|values|entries)$/.test(n.lastName(items));
  const visits =
    /^(every|some)$/.test(name) || (/^(find|findIndex|filter|map|flatMap)$/.test(name) && n.isFunction(call.arguments[0]));
  if (
    isIterator ||
    n.dotted(items) === "this" ||
    call.arguments.length !== 1 ||
    !(visits || (name === "forEach" && isArray(m, items)))
  )
    return;
  // In xs.map(f).filter(g), the mutant of the map already has this effect.
  if (n.isCall(items) && n.lastName(items) === "map") return;
  const at = m.after(items);
  sites.add("cardinality.first", call, ".slice(0, 1).", weave.through(m, items, "head"), { span: [at, at + 1] });
}

/** @param {Module} m @param {t.Node} node */
function isArray(m, node) {
  const id = m.binding(node);
  const value = m.initial(node) ?? node;
  if (id?.type === "Identifier" && id.typeAnnotation) return /\[\]$|^:\s*(Readonly)?Array</.test(m.code(id.typeAnnotation));
  return (
    value.type === "ArrayExpression" ||
    (n.isCall(value) && CATALOG["cardinality.array_makers"].has(n.dotted(value.callee) || `.${n.lastName(value)}`))
  );
}

// Operator cardinality.duplicate, revision 1.
// Lets a duplicate check pass: seen.has(x) or seen.includes(x) before x is
// added to seen, or new Set(xs).size against xs.length.
/** If node is a check for duplicates, returns its value when there are none. @param {Module} m @param {t.Node} node */
function withoutDuplicate(m, node) {
  if (n.isCall(node)) {
    const looksUp = /^(has|includes)$/.test(n.lastName(node)) && node.arguments.length === 1;
    return looksUp && isInsertedLater(m, node, n.receiver(node), node.arguments[0]) ? false : undefined;
  }
  if (node.type !== "BinaryExpression") return undefined;
  if (node.operator === "in") return isInsertedLater(m, node, node.right, node.left) ? false : undefined;
  const countsSet = (/** @type {t.Node} */ size) => {
    const set = n.isMember(size) ? (m.initial(size.object) ?? size.object) : undefined;
    return set?.type === "NewExpression" && n.lastName(set) === "Set";
  };
  const compares =
    n.isComparison(node) && n.isSize(node.left) && n.isSize(node.right) && countsSet(node.left) !== countsSet(node.right);
  return compares ? /^(===?|[<>]=)$/.test(node.operator) : undefined;
}

/** @param {Module} m @param {t.Node} lookup @param {n.Maybe} holder @param {t.Node} item */
function isInsertedLater(m, lookup, holder, item) {
  if (!n.dotted(holder)) return false;
  const nodes = n.walk(m.function(lookup) ?? m.program, n.isFunction);
  const method = (/** @type {t.Node} */ node) =>
    n.isCall(node) && same(n.receiver(node), holder) && same(node.arguments[0], item) ? n.lastName(node) : "";
  const isEntry = (/** @type {t.Node} */ node) =>
    n.isMember(node) && node.computed && same(node.object, holder) && same(node.property, item);
  const isStored = (/** @type {t.Node} */ node) => {
    const parent = m.parent(node);
    return parent.type === "AssignmentExpression" && parent.left === node;
  };
  // If the entry is read back, this fills a cache or a default, and is no check for duplicates.
  if (nodes.some((node) => method(node) === "get" || (isEntry(node) && !isStored(node)))) return false;
  return nodes.some((node) => n.start(node) >= n.end(lookup) && (/^(add|push|set)$/.test(method(node)) || isEntry(node)));
}

/** Returns the parts of `${a}:${b}`, a + ":" + b, [a, b].join() or JSON.stringify([a, b]). @param {t.Node} node @returns {t.Node[]} */
function partsOf(node) {
  if (node.type === "TemplateLiteral") return node.expressions;
  if (node.type === "BinaryExpression" && n.isText(node)) {
    return [
      ...(node.left.type === "BinaryExpression" && n.isText(node.left) ? partsOf(node.left) : [node.left]),
      node.right,
    ].filter((part) => !n.isLiteral(part));
  }
  const list = !n.isCall(node)
    ? undefined
    : n.lastName(node) === "join"
      ? n.receiver(node)
      : n.dotted(node.callee) === "JSON.stringify"
        ? node.arguments[0]
        : undefined;
  const parts = list?.type === "ArrayExpression" ? list.elements : [];
  return parts.flatMap((part) => (part && part.type !== "SpreadElement" && !n.isLiteral(part) ? [part] : []));
}

// Operator cardinality.key, revision 1.
// Takes one part out of a composite key, such as `${a}:${b}` or
// [a, b].join(), wherever its function uses that key.
/**
 * Blanks each part of each composite key. If a function writes the key in several places, one mutant blanks the part
 * in all of them: otherwise the keys would simply never match.
 * @param {Sites} sites
 */
function shortenKeys(sites) {
  const m = sites.module;
  /** @type {Map<string, t.Node[]>} */
  const groups = new Map();
  for (const key of m.all("TemplateLiteral", "BinaryExpression", "CallExpression")) {
    const fn = m.function(key);
    const holder = fn && holderOf(m, key);
    if (!holder || partsOf(key).length < 2 || isUnimportant(sites, key)) continue;
    const group = `${n.start(fn)} ${holder} ${partsOf(key).length}`;
    groups.set(group, [...(groups.get(group) ?? []), key]);
  }
  for (const keys of groups.values()) {
    if (keys.some((key, i) => i > 0 && n.start(key) < n.end(keys[i - 1]))) continue;
    for (const at of partsOf(keys[0]).keys()) {
      const parts = keys.map((key) => partsOf(key)[at]);
      /** @type {Span} */
      const span = [n.start(parts[0]), n.end(parts[parts.length - 1])];
      const text = m.spliced(span, ...parts.map((part) => /** @type {Edit} */ ([n.start(part), n.end(part), '""'])));
      sites.add(
        "cardinality.key",
        keys[0],
        text,
        parts.flatMap((part) => weave.either(m, part, '""')),
        { span, variant: String(at) },
      );
    }
  }
}

/**
 * Returns the name of the collection in which the expression is used as a key, or "" if it is no key.
 * @param {Module} m @param {t.Node} key @returns {string}
 */
function holderOf(m, key, follow = true) {
  const parent = m.parent(key);
  if (n.isMember(parent)) return parent.computed && parent.property === key ? n.dotted(parent.object) : "";
  if (n.isCall(parent)) {
    // In client.get(`/users/${id}`), the argument is a URL and not a key.
    const isPath = /^[`"'](\/|https?:)|^`\$\{[^}]*\}\//.test(m.code(key));
    return parent.arguments[0] === key && CATALOG["cardinality.keyed_methods"].has(n.lastName(parent)) && !isPath
      ? n.dotted(n.receiver(parent))
      : "";
  }
  const fn = m.function(key);
  // Keys that one function returns need not match each other, so each is a group of its own.
  if (fn && CATALOG["cardinality.keys"].ends(m.nameOf(fn)) && m.results(fn).includes(key)) return `result ${n.start(key)}`;
  const isNamed = follow && parent.type === "VariableDeclarator" && parent.id.type === "Identifier" && partsOf(key).length > 1;
  return (
    (isNamed &&
      m
        .uses(parent.id)
        .map((use) => holderOf(m, use, false))
        .find(Boolean)) ||
    ""
  );
}

module.exports = { find };
