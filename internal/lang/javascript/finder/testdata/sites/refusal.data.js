import { z } from "zod";

export const shape = z.object({
  role: roleSchema.optional(), // want refusal.constraint
  name: z.string(),
});
export const rules = {
  requiredField: { required: 1 }, // want refusal.constraint
  intField: { int: 1 }, // want refusal.constraint
  stringField: { string: 1 }, // want refusal.constraint
  emailField: { email: 1 }, // want refusal.constraint
  minField: { min: 1 }, // want refusal.constraint
  maxField: { max: 1 }, // want refusal.constraint
  minLengthField: { minLength: 1 }, // want refusal.constraint
  maxLengthField: { maxLength: 1 }, // want refusal.constraint
  inField: { in: 1 }, // want refusal.constraint
  enumField: { enum: 1 }, // want refusal.constraint
  regexpField: { regexp: 1 }, // want refusal.constraint
  patternField: { pattern: 1 }, // want refusal.constraint
  formatField: { format: 1 }, // want refusal.constraint
  page: { default: 1 },
};
configure({ httpOnly: true }); // want refusal.constraint
configure({ excludeExtraneousValues: true }); // want refusal.constraint

export function queries(db, userId, teamId) {
  db.findMany({ where: { isPublic: true } }); // want refusal.scope
  db.findMany({ where: { published: true } }); // want refusal.scope
  db.findMany({ where: { approved: true } }); // want refusal.scope
  db.findMany({ where: { verified: true } }); // want refusal.scope
  db.findMany({ where: { active: true } }); // want refusal.scope
  db.findMany({ where: { enabled: true } }); // want refusal.scope
  db.findMany({ where: { private: false } }); // want refusal.scope
  db.findMany({ where: { revoked: false } }); // want refusal.scope
  db.findMany({ where: { deleted: false } }); // want refusal.scope
  db.findMany({ where: { banned: false } }); // want refusal.scope
  db.findMany({ where: { blocked: false } }); // want refusal.scope
  db.findMany({ where: { disabled: false } }); // want refusal.scope
  db.findMany({ where: { hidden: false } }); // want refusal.scope
  db.findMany({ where: { used: false } }); // want refusal.scope
  db.findMany({ where: { deletedAt: null } }); // want refusal.scope
  db.findMany({ where: { deleted: true } });
  db.member.findUnique({ where: { userId_teamId: { userId, teamId } } }); // want refusal.scope
  const criteria = { userId }; // want refusal.scope
  const postWhere = { userId }; // want refusal.scope
  return [criteria, postWhere];
}

export const cleaned = (a, req) => [
  { ...a, password: "" }, // want refusal.sanitiser
  { ...a, adminToken: "" }, // want refusal.sanitiser
  { ...a, hash: "" }, // want refusal.sanitiser
  { ...a, salt: "" }, // want refusal.sanitiser
  { password: "" },
  { omit: { password: true } }, // want refusal.sanitiser
  { password: { select: false } }, // want refusal.sanitiser
  { attributes: { exclude: ["password"] } }, // want refusal.sanitiser
  pick(req.body, ["title"]), // want refusal.sanitiser
  pick(a, ["title"]),
  removeUnsafeHeaders(a), // want refusal.sanitiser
  a.replace(/[\r\n\t]/g, ""), // want refusal.sanitiser
  a.slice(0, MAX_LENGTH), // want refusal.sanitiser
  a.slice(0, a.limit),
  "lookup(" + JSON.stringify(a) + ")", // want refusal.sanitiser
  "got " + JSON.stringify(a),
];
db.findMany({ where: { accountOwnerId } }); // want refusal.scope
