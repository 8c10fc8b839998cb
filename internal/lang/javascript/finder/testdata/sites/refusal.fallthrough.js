export function session(req, res) {
  if (req.token) return req.token;
  res.sendStatus(401); // want refusal.http refusal.statement
}
export function handler(req, res, next) {
  if (req.a) return res.status(403).end(); // want refusal.http refusal.fallthrough
  if (req.b) return next(new Error("no")); // want refusal.next refusal.fallthrough
  if (req.c) return res.status(500).end(); // want refusal.http
  if (!session(req, res)) return; // want refusal.fallthrough
  if (req.d) {
    res.status(400); // want refusal.http
    return res.end(); // want refusal.fallthrough
  }
  res.end();
}
export async function koa(ctx, next) {
  if (ctx.a) return ctx.throw(401); // want refusal.http
  if (ctx.b) {
    ctx.status = 401; // want refusal.http
    return; // want refusal.fallthrough
  }
  await next();
}
