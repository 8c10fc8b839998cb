import bcrypt from "bcrypt";

export const canEdit = (user, doc) =>
  doc && // A test of presence: without it the next operand would only crash.
  typeof doc.by === "string" &&
  doc.by === user && // want refusal.verdict
  !doc.locked; // want refusal.verdict
export const canDelete = (user, doc) => canEdit(user, doc);
export const same = (a, b) => timingSafeEqual(a, b); // want refusal.verdict
export const verifyPassword = (a, b) => bcrypt.compare(a, b); // want refusal.verdict
export const isEven = (a) => a % 2 === 0;
export const special = (key) => key === "__proto__" || key === "prototype"; // want refusal.verdict refusal.verdict
export const validName = (a) => a > 1; // want refusal.verdict
export const validateName = (a) => a > 1; // want refusal.verdict
export const verifyName = (a) => a > 1; // want refusal.verdict
export const allowedName = (a) => a > 1; // want refusal.verdict
export const permittedName = (a) => a > 1; // want refusal.verdict
export const safeName = (a) => a > 1; // want refusal.verdict
export const allowlistName = (a) => a > 1; // want refusal.verdict
export const whitelistName = (a) => a > 1; // want refusal.verdict
export const invalidName = (a) => a > 1; // want refusal.verdict
export const unsafeName = (a) => a > 1; // want refusal.verdict
export const dangerousName = (a) => a > 1; // want refusal.verdict
export const disallowedName = (a) => a > 1; // want refusal.verdict
export const forbiddenName = (a) => a > 1; // want refusal.verdict
export const expiredName = (a) => a > 1; // want refusal.verdict
export const denylistName = (a) => a > 1; // want refusal.verdict
export const blocklistName = (a) => a > 1; // want refusal.verdict
export const blacklistName = (a) => a > 1; // want refusal.verdict
rules.isValid = (a) => a.test(b); // want refusal.verdict
rules.isValid = (a) => a.includes(b); // want refusal.verdict
rules.isValid = (a) => a.some(b); // want refusal.verdict
rules.isValid = (a) => a.every(b); // want refusal.verdict
rules.isValid = (a) => a.startsWith(b); // want refusal.verdict
rules.isValid = (a) => a.endsWith(b); // want refusal.verdict
rules.isValid = (a) => a.equals(b); // want refusal.verdict
rules.isValid = (a) => a.eq(b); // want refusal.verdict

// A refusal depends on this one, whatever it is called.
function fits(a) {
  if (a < 9) return true; // want refusal.shortcut
  return false; // want refusal.verdict
}
export function put(a) {
  if (!fits(a)) throw new Error("no"); // want refusal.throw
  return a;
}
export function isBanned(a) {
  if (a.strikes > 2) return true; // want refusal.verdict
  return false;
}
export function verifyKey(a) { if (a.old) return null; return a.user; } // want refusal.verdict
export function authenticateKey(a) { if (a.old) return null; return a.user; } // want refusal.verdict
export function authorizeKey(a) { if (a.old) return null; return a.user; } // want refusal.verdict
export function validateKey(a) { if (a.old) return null; return a.user; } // want refusal.verdict
export function split(path) {
  if (!path) return [];
  if (!isSafe(path)) return []; // want refusal.verdict
  if (path.length > MAX_LENGTH) return -1; // want refusal.verdict
  if (path.length > limit) return null; // want refusal.verdict
  return path.split(".");
}
export function effect(a) {
  if (a.b) return Effect.Deny; // want refusal.verdict
  return Effect.Allow;
}
export const outcome = (a) => (a ? "granted" : "denied"); // want refusal.verdict
export function result(a) {
  if (a.b) return { allow: false }; // want refusal.verdict
  if (a.b) return { granted: false }; // want refusal.verdict
  if (a.b) return { authenticated: false }; // want refusal.verdict
  return a;
}

export const isValid = (date) => date._isValid;
export function read(text) {
  if (!/^\w+$/.test(text)) return null; // want refusal.verdict
  if (text.odd) text.isSafe = false; // want refusal.verdict
  if (text.odd) text.isOpen = false;
  return text;
}
