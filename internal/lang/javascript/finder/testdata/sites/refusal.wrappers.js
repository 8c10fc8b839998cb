import basicAuth from "express-basic-auth";
import { zValidator } from "@hono/zod-validator";
import { body } from "express-validator";
import { withAuth, withSession, withTiming, adminProcedure } from "elsewhere";

const withTeam = (handler) => async (req) => {
  if (!req.team) throw new Error("no"); // want refusal.throw
  return handler({ team: req.team });
};
export const a = withTeam(({ team }) => team); // want refusal.attachment
export const b = withAuth((req) => req); // want refusal.attachment
export const c = withSession((req) => req);
export const d = withTiming((req) => req);
export function gate(users) {
  return basicAuth({ users }); // want refusal.attachment
}

const chains = [body("a").isInt()]; // want refusal.constraint
router.post("/", chains, handle); // want refusal.attachment
router.del("/", requireAuth, handle); // want refusal.attachment
cache.del("key", requireAuth, handle);

const known = t.middleware(({ ctx, next }) => {
  if (ctx.local) return next(); // want refusal.shortcut
  if (!ctx.name) throw new Error("no"); // want refusal.throw
  return next();
});
const timed = t.middleware(({ next }) => next());
const memberProcedure = t.procedure.use(known); // want refusal.attachment
const timedProcedure = t.procedure.use(timed);
export const routes = {
  list: memberProcedure.query(handle), // want refusal.attachment
  drop: adminProcedure.input(shape).mutation(handle), // want refusal.attachment
  ping: timedProcedure.query(handle),
};
export const gates = { staff: basicAuth({ users }) }; // want refusal.attachment
app.post("/", zValidator("json", shape), handle); // want refusal.attachment
