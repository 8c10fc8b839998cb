// Finds the guards that are more than a statement that throws or answers: verdicts, attachments, scopes and so on.
// It runs after all other operators and keeps its own records, so that it cannot change what they find.
"use strict";

const { Guards } = require("./guards.cjs");
const noise = require("./noise.cjs");
const unanswered = require("./unanswered.cjs");

/** @import { Project } from "../project.cjs" */
/** @import { Site, Sites } from "../sites.cjs" */

// The order matters: a fallthrough and a shortcut are found from the refusals around them, and the last five only
// take what has no site yet.
const OPERATORS = [
  require("./statement.cjs"),
  require("./rejections.cjs"),
  require("./skip.cjs"),
  require("./verdict.cjs"),
  require("./attachment.cjs"),
  require("./scope.cjs"),
  require("./constraint.cjs"),
  require("./sanitiser.cjs"),
  require("./fallthrough.cjs"),
  require("./shortcut.cjs"),
  require("./exits.cjs"),
  require("./rights.cjs"),
  require("./checks.cjs"),
  require("./remarks.cjs"),
  require("./contents.cjs"),
];

/**
 * Returns the further sites of a file, and retires some of those in sites.
 * @param {Sites} sites @param {Project} project
 * @param {Project} withImports the project and the files that it imports, in which definitions are looked up
 * @returns {Site[]}
 */
function find(sites, project, withImports) {
  const g = new Guards(sites, project, withImports);
  noise.retire(g);
  unanswered.replace(g);
  for (const operator of OPERATORS) operator.find(g);
  return g.found;
}

module.exports = { find };
