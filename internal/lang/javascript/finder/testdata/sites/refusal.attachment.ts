import passport from "passport";

function gate(req, res, next) {
  if (!req.ok) throw new Error("no"); // want refusal.throw
  next();
}
function timer(req, res, next) {
  try {
    req.started = now();
  } catch (error) {
    next(error); // want refusal.next
  }
  next();
}
const level = (least) => async (c, next) => {
  if (c.level < least) return c.json({}, 403); // want refusal.http
  c.set("level", least);
  await next();
};
const checks = { gate };

app.get("/", gate, handle); // want refusal.attachment
app.get("/", [timer, checks.gate], handle); // want refusal.attachment
app.use("*", level(2)); // want refusal.attachment
app.use(timer);
app.use("/a", require("./routes"), verifyRoutes);
await client.post("/login", auth, options);
function pages(router) {
  router.get("/", passport.authenticate("jwt"), () => {}); // want refusal.attachment
  return router;
}
app.use(pages(make()));
app.use(express.json());
app.use(passport.authenticate("jwt")); // want refusal.attachment
app.use(requireAdmin); // want refusal.attachment
app.use(loginLimiter); // want refusal.attachment
app.use(rateLimit()); // want refusal.attachment
consumer.apply(gate).forRoutes("*"); // want refusal.attachment
app.use(require("express-rate-limit")()); // want refusal.attachment
app.use(require("express-jwt")()); // want refusal.attachment
app.use(require("express-basic-auth")()); // want refusal.attachment
app.use(require("express-oauth2-jwt-bearer")()); // want refusal.attachment
app.use(require("csurf")()); // want refusal.attachment
app.use(require("celebrate")()); // want refusal.attachment
app.use(require("connect-ensure-login")()); // want refusal.attachment
app.use(require("koa-jwt")()); // want refusal.attachment
app.use(require("koa-ratelimit")()); // want refusal.attachment
app.use(require("koa-basic-auth")()); // want refusal.attachment
app.use(require("hono/jwt")()); // want refusal.attachment
app.use(require("hono/basic-auth")()); // want refusal.attachment
app.use(require("hono/bearer-auth")()); // want refusal.attachment
app.use(require("hono/csrf")()); // want refusal.attachment
app.use(require("hono/ip-restriction")()); // want refusal.attachment

app.decorate("known", async (request) => {
  await request.jwtVerify(); // want refusal.statement
});
app.decorate("seen", async (req) => {
  await req.jwtVerify(); // want refusal.statement
});
app.addHook("onRequest", app.known); // want refusal.attachment
app.get("/", { preHandler: [app.seen] }, handle); // want refusal.attachment
app.register(import("@fastify/rate-limit")); // want refusal.attachment
app.register(import("@fastify/bearer-auth")); // want refusal.attachment
app.register(import("@fastify/static"));

function members(handler) {
  return (request) => {
    if (!request.ok) return new Response("", { status: 401 }); // want refusal.http
    return handler(request);
  };
}
export const GET = members(() => Response.json({})); // want refusal.attachment

app.useGlobalGuards(new Guard()); // want refusal.attachment
app.useGlobalPipes(new ValidationPipe()); // want refusal.attachment
const providers = [{ provide: APP_GUARD, useClass: Guard }]; // want refusal.attachment
const Members = () => applyDecorators(UseGuards(Guard)); // want refusal.attachment

@UseGuards(AuthGuard("jwt"), Guard) // want refusal.attachment refusal.attachment
export class Controller {
  @Roles() // want refusal.attachment
  @Throttle() // want refusal.attachment
  @CheckPolicies() // want refusal.attachment
  @Members() // want refusal.attachment
  @Get()
  list(
    @AuthUser() user: User,
    @Param("id", ParseUUIDPipe) id: string, // want refusal.attachment
  ) {}
}

const caught = (fn) => (req, res, next) => fn(req, res, next).catch(next);
const inviting = caught(async (req, res, next) => {
  if (!req.ok) throw new Error("no"); // want refusal.throw
  res.locals["payload"] = await invite(req.body);
  next();
});
app.post("/", inviting, respond);
app.post(
  "/",
  caught(async (req, res, next) => {
    if (!req.ok) throw new Error("no"); // want refusal.throw
    await service.invite(req.body);
    return next();
  }),
  respond,
);
app.post(
  "/",
  // A guard that is written in the route, and does none of its work.
  caught(async (req, res, next) => { // want refusal.attachment
    res.locals.doc = await load(req.params.id);
    if (!res.locals.doc) throw new Error("no"); // want refusal.throw
    res.set("vary", "cookie");
    next();
  }),
  handle,
);
app.get("/", (req, res, next) => {
  if (closed) throw new Error("no"); // want refusal.throw
  res.locals.data = list();
  next();
}, respond);
app.get("/", (req, res, next) => {
  if (closed) throw new Error("no"); // want refusal.throw
  res.locals.result = list();
  next();
}, respond);
app.get("/", (ctx, next) => {
  if (closed) throw new Error("no"); // want refusal.throw
  ctx.state.response = list();
  next();
}, respond);

let quota = (req, res, next) => next();
if (enabled) {
  quota = caught(gate);
}
app.use(quota); // want refusal.attachment
async function authenticate(req, res, next) {
  try {
    req.user = await userOf(req.token);
  } catch (error) {
    res.clearCookie("token");
    throw error; // want refusal.throw
  }
  next();
}
app.use(authenticate); // want refusal.attachment

const both = [timer, gate];
const protect = (least) => [timer, level(least)];
app.get("/", ...both, handle); // want refusal.attachment
app.get("/", ...protect(1), handle); // want refusal.attachment
app.get("/", ...(open ? [] : [gate]), handle); // want refusal.attachment
app.get("/", ...[timer], handle);
app.get("/", [gate, handle]); // want refusal.attachment
export const create = [gate, (req, res) => res.end()]; // want refusal.attachment
app.on("GET", "/", level(1), handle); // want refusal.attachment
app.on(["PUT", "POST"], "/admin/*", level(1)); // want refusal.attachment
emitter.on("get", gate);
export function login(req, res, next) {
  passport.authenticate("local", (error, user) => use(user))(req, res, next);
  return passport.authenticate("basic")(req, res, next); // want refusal.attachment
}
app.addHook("preHandler", async (request, reply) => { // want refusal.attachment
  if (request.open) return; // want refusal.shortcut
  if (!request.ok) reply.code(403).send(); // want refusal.http
});
app.addHook("preHandler", async (request) => count(request));
app.post("/", { schema: { body: shared } }, handle); // want refusal.attachment
app.post("/", { schema: { querystring: shared } }, handle); // want refusal.attachment
app.post("/", { schema: { params: shared } }, handle); // want refusal.attachment
app.post("/", { schema: { headers: shared } }, handle); // want refusal.attachment
app.route({ url: "/", schema: { body: { $ref: "Doc" } }, handler }); // want refusal.attachment
app.post("/", { schema: { response: shared } }, handle);
const pipes = [{ provide: APP_PIPE, useValue: new ValidationPipe() }]; // want refusal.attachment
