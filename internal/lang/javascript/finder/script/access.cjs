// Decides from names whether something is a check of access, and which of its results lets the caller in.
"use strict";

const { CATALOG, words } = require("./catalog.cjs");

/** Whether a name means that access is denied, as banned and notAuthorized do. @param {string} name */
const denies = (name) =>
  (CATALOG["auth.bans"].within(name) || CATALOG["auth.may_ban"].within(name)) !== CATALOG["auth.negations"].within(name);

/**
 * Returns which value of a boolean of that name grants access, or undefined if the name is not about access. context
 * has the names near it, such as the "user" of user.canEdit.
 * @param {string} name @param {string[]} context
 */
function meaning(name, context) {
  const parts = words(name);
  if (
    parts.includes("verify") &&
    !CATALOG["auth.actions"].within(name) &&
    (CATALOG["auth.secrets"].within(name, ...context) || CATALOG["auth.signers"].within(...context))
  )
    return !CATALOG["auth.negations"].within(name);
  // In canDeleteUser, the words after "can" name the action asked about. Drop them, or "delete" would make the name
  // look like an action itself.
  const modal = parts.findIndex((word) => CATALOG["auth.modals"].has(word));
  if (modal >= 0) [context, name] = [[...context, name], parts.slice(0, modal + 1).join("_")];
  if (CATALOG["auth.actions"].within(name)) return undefined;
  const grants = [CATALOG["auth.rights"], CATALOG["auth.grants"]];
  const personal = [...grants, CATALOG["auth.parties"]].some((kind) => kind.within(name, ...context));
  const about =
    [...grants, CATALOG["auth.bans"]].some((kind) => kind.within(name)) ||
    (CATALOG["auth.secrets"].within(name) && (CATALOG["auth.proofs"].within(name) || CATALOG["auth.negations"].within(name))) ||
    (personal && (CATALOG["auth.may_grant"].within(name) || CATALOG["auth.may_ban"].within(name)));
  return about ? !denies(name) : undefined;
}

/** @param {string} name @param {string[]} context */
function flagMeaning(name, context) {
  // `if (user.roles)` only asks whether there are any. Properties like verifySignature and onAuth are settings.
  const isPresence = CATALOG["auth.objects"].ends(name);
  return (isPresence && !CATALOG["auth.questions"].begins(name)) || CATALOG["auth.checks"].begins(name) || words(name)[0] === "on"
    ? undefined
    : meaning(name, context);
}

/**
 * Whether two values being equal lets the caller in, or undefined if comparing them is no check of access.
 * @param {string[]} names @param {string[]} literals
 */
function matchGrants(names, literals) {
  const about = CATALOG["auth.rights"].within(...names) || (CATALOG["auth.secrets"].within(...names) && !literals.some(Boolean));
  return about && !CATALOG["auth.properties"].within(...names) ? ![...names, ...literals].some(denies) : undefined;
}

/**
 * Whether a list holding an item lets the caller in, or undefined if the search is no check of access.
 * @param {string} list @param {string} item @param {string} literal @param {string[]} context
 */
function searchGrants(list, item, literal, context) {
  const personal = CATALOG["auth.memberships"].ends(list) && CATALOG["auth.parties"].within(...context);
  const named = CATALOG["auth.bans"].within(list) || CATALOG["auth.grants"].ends(list);
  const about = CATALOG["auth.rights"].within(list, item) || named || personal;
  return about && !CATALOG["auth.properties"].within(list, item) ? ![list, item, literal].some(denies) : undefined;
}

/** Whether a middleware or a decorator of that name keeps callers out. @param {string} name */
function isGuard(name) {
  if (CATALOG["auth.middleware"].has(name.toLowerCase())) return true;
  const required = [CATALOG["auth.rights"], CATALOG["auth.grants"], CATALOG["auth.secrets"], CATALOG["auth.logins"]];
  return CATALOG["auth.requirements"].within(name) && required.some((kind) => kind.within(name));
}

module.exports = { flagMeaning, isGuard, matchGrants, meaning, searchGrants };
