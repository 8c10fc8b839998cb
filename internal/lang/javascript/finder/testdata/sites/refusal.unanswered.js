// Where skipping a refusal would leave the request unanswered, its site is retired and refusal.statement has one.
export function express(req, res, next) {
  if (req.ok) return next();
  res.status(403).end(); // want refusal.http refusal.statement
}
export function throwing(req, _res, next) {
  if (req.ok) return next();
  throw new Error("no"); // want refusal.throw refusal.statement
}
export function inCallback(req, response, next) {
  lookUp(req, (error, user, done) => {
    if (error) done(error); // want refusal.next
    else if (user) next();
    else response.sendStatus(401); // want refusal.http refusal.statement
  });
}
export function fastify(request, reply, done) {
  if (request.ok) done();
  else reply.code(401).send(); // want refusal.http refusal.statement
}
export function fastifyError(request, _reply, done) {
  if (request.ok) done();
  else done(new Error("no")); // want refusal.next refusal.statement
}
export async function fastifyAsync(request, reply) {
  if (!request.ok) reply.code(401).send(); // want refusal.http
}
export async function koa(ctx, next) {
  if (ctx.ok) return next();
  ctx.status = 401; // want refusal.http refusal.statement
  ctx.body = "no";
}
export async function koaErrors(ctx, next) {
  try {
    await next();
  } catch {
    ctx.status = 500; // want refusal.http
  }
}
export async function hono(c, next) {
  if (c.ok) return next();
  return c.json({}, 401); // want refusal.http refusal.statement
}
export function GET(request) {
  if (request.ok) return Response.json({});
  return new Response("", { status: 403 }); // want refusal.http refusal.statement
}
export function helper(req, res) {
  if (!req.ok) res.sendStatus(403); // want refusal.http
}
export function heeded(req, res) {
  if (!req.ok) {
    res.sendStatus(403); // want refusal.http refusal.statement
    return null; // want refusal.fallthrough
  }
  return req.user;
}
app.get("/", (req, res) => { if (req.ok) res.end(); else throw new Error("no"); }); // want refusal.throw refusal.statement
app.get("/", (req, res) => { if (req.ok) res.send(); else throw new Error("no"); }); // want refusal.throw refusal.statement
app.get("/", (req, res) => { if (req.ok) res.json(); else throw new Error("no"); }); // want refusal.throw refusal.statement
app.get("/", (req, res) => { if (req.ok) res.sendStatus(); else throw new Error("no"); }); // want refusal.throw refusal.statement
app.get("/", (req, res) => { if (req.ok) res.sendFile(); else throw new Error("no"); }); // want refusal.throw refusal.statement
app.get("/", (req, res) => { if (req.ok) res.redirect(); else throw new Error("no"); }); // want refusal.throw refusal.statement
app.get("/", (req, res) => { if (req.ok) res.render(); else throw new Error("no"); }); // want refusal.throw refusal.statement

// What no input is meant to reach is retired too, with nothing in its place.
export function unreached(a) {
  if (a) throw new Error("unreachable"); // want refusal.throw
  throw new UnreachableCaseError(a); // want refusal.throw
}
