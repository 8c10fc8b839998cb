// Recognises responses with a 4xx or 5xx status. The names that frameworks use are in the catalogue.
"use strict";

const { CATALOG, words } = require("./catalog.cjs");
const { isLogging } = require("./unimportant.cjs");
const n = require("./nodes.cjs");

/** @import * as t from "@babel/types" */

/** @param {n.Maybe} node @returns {boolean} */
function isBadStatus(node) {
  node = n.bare(node);
  if (node?.type === "LogicalExpression") return isBadStatus(node.right);
  if (node?.type === "ConditionalExpression") return isBadStatus(node.consequent) && isBadStatus(node.alternate);
  const code = n.number(node) ?? Number(/^HTTP_(\d+)/.exec(n.lastName(node))?.[1]);
  return (
    (code >= 400 && code < 600) ||
    (!!n.dotted(node) &&
      /^[A-Z]/.test(n.lastName(node)) &&
      CATALOG["http.failure_statuses"].has(
        words(n.lastName(node))
          .join("_")
          .replace(/^(http_)?(status_)?/, ""),
      ))
  );
}

/** @param {n.Maybe} node */
const hasBadStatus = (node) => isBadStatus(n.property(node, "status", "statusCode"));

/** Whether evaluating node sets a 4xx or 5xx status on a response, or sends one. @param {n.Maybe} node @returns {boolean} */
function sends(node) {
  node = n.core(node);
  if (node?.type === "AssignmentExpression") {
    return (
      n.isMember(node.left) &&
      CATALOG["http.status_fields"].has(n.lastName(node.left)) &&
      CATALOG["http.responses"].ends(n.lastName(node.left.object)) &&
      isBadStatus(node.right)
    );
  }
  if (!n.isCall(node)) return false;
  const name = n.lastName(node);
  const owner = n.receiver(node);
  if ([name, n.dotted(node.callee)].some(CATALOG["http.refusing_calls"].has)) return true;
  if (CATALOG["http.status_calls"].has(name) && !isLogging(node) && node.arguments.slice(0, owner ? 1 : 2).some(isBadStatus))
    return true;
  if (CATALOG["http.responses"].ends(n.lastName(owner)) && CATALOG["http.refusing_methods"].has(name)) return true;
  // A helper of the project's own, such as send(res, 403, "no").
  if (CATALOG["http.response_arguments"].has(n.dotted(node.arguments[0])) && node.arguments.some(isBadStatus)) return true;
  return n.isCall(n.bare(owner)) && sends(owner);
}

/** Whether node builds a 4xx or 5xx response. That refuses only if it is returned. @param {n.Maybe} node */
function isRejection(node) {
  node = n.core(node);
  if (node?.type === "ObjectExpression")
    return isBadStatus(n.property(node, "statusCode")) || (hasBadStatus(node) && !!n.property(node, "body", "jsonBody"));
  if (!n.isCall(node) && node?.type !== "NewExpression") return false;
  return (
    CATALOG["http.response_makers"].has(n.lastName(node)) &&
    node.arguments.some((given) => isBadStatus(given) || hasBadStatus(given))
  );
}

/** Returns the "res" of res.status(400).end() and of res.statusCode = 400. @param {n.Maybe} node @returns {string} */
function responseOf(node) {
  node = n.core(node);
  if (node?.type === "AssignmentExpression") return n.isMember(node.left) ? responseOf(node.left) : "";
  return n.isCall(node) ? responseOf(n.receiver(node)) : n.isMember(node) ? responseOf(node.object) : n.dotted(node);
}

module.exports = { isBadStatus, isRejection, responseOf, sends };
