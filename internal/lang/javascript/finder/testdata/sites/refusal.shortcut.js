export function guard(req, res, next) {
  if (req.path === "/health") return next(); // want refusal.shortcut
  if (req.local) {
    next(); // want refusal.shortcut
    return;
  }
  if (!req.user) throw new Error("no"); // want refusal.throw
  if (req.cached) return next();
  next();
}
export function canRead(user, doc) {
  if (doc.open) return true; // want refusal.shortcut
  return doc.by === user; // want refusal.verdict
}
export function checkSize(a) {
  if (a.trusted) return; // want refusal.shortcut
  if (a.size > 9) throw new Error("no"); // want refusal.throw
}
export function draw(a) {
  if (a.hidden) return;
  if (a.size > 9) throw new Error("no"); // want refusal.throw
}
export function middleware(request) {
  if (request.open) return NextResponse.next(); // want refusal.shortcut
  if (!request.user) return NextResponse.redirect("/login"); // want refusal.statement
}
export function proxy(request) {
  if (request.open) return; // want refusal.shortcut
  if (!request.user) return NextResponse.redirect("/login"); // want refusal.statement
}
