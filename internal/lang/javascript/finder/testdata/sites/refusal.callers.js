export function load(a, session) {
  if (!a.currentUser) return null; // want refusal.verdict
  if (!a.accessToken) return null; // want refusal.verdict
  if (!a.session) return null; // want refusal.verdict
  if (!a.auth) return null; // want refusal.verdict
  if (!a.authorization) return null; // want refusal.verdict
  if (!a.apiKey) return null; // want refusal.verdict
  if (a.revoked) return []; // want refusal.verdict
  if (a.expired) return []; // want refusal.verdict
  if (a.banned) return []; // want refusal.verdict
  if (a.blocked) return []; // want refusal.verdict
  if (a.suspended) return []; // want refusal.verdict
  if (a.exp < a.now) return null; // want refusal.verdict
  if (isEmpty(session.user)) return; // want refusal.skip
  if (!a.title) return null;
  if (session) return null;
  return a;
}
export function verifyTicket(a) {
  if (a.used) return "This ticket is spent."; // want refusal.verdict
  return a;
}
export function GET(request, doc, session) {
  if (doc.userId !== session.user.id) return page(request); // want refusal.statement
  if (!session) return request.next();
  return doc;
}
export function rights(user, doc) {
  const mayEdit = doc.members.some((each) => each.userId === user.id && each.canEdit); // want refusal.verdict refusal.verdict
  if (!mayEdit) throw new Error("no"); // want refusal.throw
  const fits = doc.title.includes(user.name);
  if (!fits) throw new Error("no"); // want refusal.throw
  const mine = doc.authorId === user.id; // want refusal.verdict
  const isLong = doc.lines > 9;
  const rows = user.isAdmin ? doc.all : doc.own; // want refusal.skip
  return [mine, isLong, rows];
}
export const policy = {
  read: ({ user }) => user.role === "admin", // want refusal.verdict
  write: ({ req }) => !!req.user, // want refusal.verdict
  wide: ({ doc }) => doc.width > 9,
};
export function places(a, b) {
  if (a.origin === b.origin) b.go(); // want refusal.skip
  if (a.host === b.host) b.go(); // want refusal.skip
  if (a.hostname === b.hostname) b.go(); // want refusal.skip
  if (isSameOrigin(a)) b.go(); // want refusal.skip
  if (a.startsWith("Bearer ")) b.go(); // want refusal.skip
  if (a.redirectUrl.startsWith("/")) b.go(); // want refusal.skip
  if (a.nextUrl.startsWith("/")) b.go(); // want refusal.skip
  if (a.callbackUrl.startsWith("/")) b.go(); // want refusal.skip
  if (a.startsWith("/")) b.go();
  for (const key of ["__proto__."]) if (a.startsWith(key)) return b; // want refusal.skip
  if (/^\w+$/.test(a)) return a; // want refusal.skip
  return "";
}
export function remarked(a, b) {
  // Prevents path traversal.
  if (a.depth) return b; // want refusal.skip
  // See CVE-2020-0001.
  a = tidy(a); // want refusal.sanitiser
  // Saves time.
  if (a.same) return b;
  return a;
}
allow("read", (actor, doc) =>
  and(
    sameTeam(actor, doc), // want refusal.verdict
    or(actor.lead, and(actor.trained, doc.open)), // want refusal.verdict refusal.verdict refusal.verdict
  ),
);
permit("edit", (actor) => !actor.guest); // want refusal.verdict
export function order(sort, way, scheme) {
  if (!COLUMNS.includes(sort)) sort = "id"; // want refusal.skip
  if (/^Bearer$/i.test(scheme)) note(scheme); // want refusal.skip
  return [sort, way === "ASC" ? way : "DESC"]; // want refusal.skip
}
