import assert from "node:assert/strict";
import { exit } from "node:process";
import invariant from "tiny-invariant";
import { reject as without } from "lodash";

export function throwing(a, it) {
  if (a) throw new Error("no"); // want refusal.throw
  try {
    it.throw(a);
  } catch (error) {
    throw error; // want refusal.throw
  }
  if (a > 1) throw new Error("not implemented"); // want refusal.throw
}
export function stub() {
  throw new Error("Not implemented");
}

export function promising(a, order, list) {
  if (!a) return Promise.reject(new Error("no")); // want refusal.reject
  order.reject();
  without(list, a);
  return new Promise((yes, no) => {
    a.on("error", (error) => no(error)); // want refusal.reject
    a.ok ? yes() : no(); // want refusal.reject
    yes(a);
  });
}

export function collecting(a, errors, payload, ctx, warnings, ignoredErrors) {
  errors.push("no"); // want refusal.collect
  payload.issues.push({ code: 1 }); // want refusal.collect
  ctx.addIssue({ code: 1 }); // want refusal.collect
  errors.name = "required"; // want refusal.collect
  errors[a].push("no"); // want refusal.collect
  (errors[a] ??= []).push("no"); // want refusal.collect
  errors = [...errors, "no"]; // want refusal.collect
  a || errors.add("no"); // want refusal.collect
  warnings.push(new TypeError("no")); // want refusal.collect
  warnings.push("hm");
  ignoredErrors.push(a);
  errors.length = 1;
  errors.name = undefined;
}

export function aborting(a) {
  process.exit(2); // want refusal.abort
  exit(1); // want refusal.abort
  process.exitCode = 1; // want refusal.abort
  process.exit(a ? 1 : 0); // want refusal.abort
  process.exit(0);
  process.exit();
  process.exit(Status.OK);
}
function main(a) {
  if (a) return 2; // want refusal.abort
  return 0;
}
process.exit(main());
main().then((code) => process.exit(code));

export function answering(req, res, reply, ctx, c) {
  if (req.a) return res.status(403).json({}); // want refusal.http
  if (req.b) {
    res.sendStatus(StatusCodes.NOT_FOUND); // want refusal.http
    return; // want refusal.fallthrough
  }
  if (req.c) {
    res.statusCode = 401; // want refusal.http
    res.end();
    return; // want refusal.fallthrough
  }
  if (req.d) res.writeHead(500); // want refusal.http
  if (req.e) reply.code(401).send(); // want refusal.http
  if (req.f) ctx.throw(401); // want refusal.http
  if (req.g) ctx.status = 400; // want refusal.http
  if (req.h) return c.json({}, 403); // want refusal.http
  if (req.i) return new Response("", { status: 401 }); // want refusal.http
  if (req.j) return NextResponse.json({}, { status: 422 }); // want refusal.http
  if (req.k) return { statusCode: 400, body: "" }; // want refusal.http
  if (req.l) return c.notFound(); // want refusal.http
  if (req.m) error(404, "no"); // want refusal.http
  console.error(404);
  req.job.status = 404;
  res.status(200).json({ status: 404 });
  return c.json({ count: 404 }, 201);
}

export function passing(req, res, next, done) {
  if (req.a) return next(new Error("no")); // want refusal.next
  if (req.b) next({ status: 401 }); // want refusal.next
  if (req.c) next("route");
  req.load((err, value) => {
    if (err) return done(err); // want refusal.next
    if (req.d) done(err, value);
    done(null, value);
  });
  req.save().catch((error) => next(error)); // want refusal.next
  next();
}

export function isAllowed(a) {
  if (!a) return false; // want refusal.deny
  if (a.b) return true;
  return false; // want refusal.deny
}
export function validate(a) {
  let ok = true;
  if (a) ok = false; // want refusal.deny
  return ok;
}
export function isExpired(a) {
  if (a) return false;
  return true; // want refusal.verdict
}
export const isNever = () => false;

export function returning(a) {
  if (a === 1) return new RangeError("no"); // want refusal.return
  if (a === 2) return { ok: false }; // want refusal.return
  if (a === 3) return { error: "no" }; // want refusal.return
  return a ? { success: true } : { success: false }; // want refusal.return
}
export function makeError(a) {
  if (a) return new Error("a");
  return new Error("b");
}
export function checkName(a) {
  if (!a) return ["no name"]; // want refusal.return
  return [];
}

export function asserting(a) {
  assert(a); // want refusal.assert
  assert.ok(a, "no"); // want refusal.assert
  assert.equal(a, 1); // want refusal.assert
  invariant(a); // want refusal.assert
  assert(true);
  console.assert(a);
}

function fail(why) {
  throw new Error(why);
}
export function ensure(ok, why) {
  if (!ok) fail(why); // want refusal.call
}
const forbidden = () => new Response("", { status: 403 });
export class Checker {
  #complain(why) {
    this.errors.push(why);
  }
  run(a) {
    if (a) this.#complain("no"); // want refusal.call
    ensure(a > 1, "no"); // want refusal.call
    const b = a ?? fail("none"); // want refusal.call
    if (b) return forbidden(); // want refusal.call
  }
}
