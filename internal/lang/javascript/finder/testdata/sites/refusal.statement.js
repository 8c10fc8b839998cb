import { validateOrReject } from "class-validator";
import Joi from "joi";
import { jwtVerify } from "jose";
import jwt from "jsonwebtoken";
import { forbidden, notFound, redirect, unauthorized } from "next/navigation";
import * as yup from "yup";
import { z } from "zod";

export function verified(req, res, next) {
  if (req.verified) return next();
  res.redirect("/verify"); // want refusal.statement
}
export function logOut(req, res) {
  res.redirect("/login");
}
export function page(a) {
  if (a.b) redirect("/home");
  if (a.b) redirect("/login"); // want refusal.statement
  if (a.b) redirect("/sign-in"); // want refusal.statement
  if (a.b) redirect("/unauthorized"); // want refusal.statement
  if (a.b) redirect("/forbidden"); // want refusal.statement
  if (a.b) redirect("/denied"); // want refusal.statement
  if (!a.user) redirect("/"); // want refusal.statement
  if (!a.session) redirect("/"); // want refusal.statement
  if (!a.token) redirect("/"); // want refusal.statement
  if (!a.auth) redirect("/"); // want refusal.statement
  if (!a.authenticated) redirect("/"); // want refusal.statement
  if (!a.logged) redirect("/"); // want refusal.statement
  if (a.b) notFound(); // want refusal.statement
  if (a.b) forbidden(); // want refusal.statement
  if (a.b) unauthorized(); // want refusal.statement
}

function problem(text, status) {
  return make(text, status);
}
export function answering(req, res, done) {
  if (req.a) return problem("no", 403); // want refusal.statement
  if (req.b) return problem("yes", 200);
  if (req.c) return done(null, false); // want refusal.statement
  if (!isValid(req)) return res.json({ status: "error" }); // want refusal.statement refusal.fallthrough
  if (req.d) {
    this.emit("error", new Error("no")); // want refusal.statement
    return;
  }
  res.end();
}

export function mine(user, doc) {
  if (doc.by !== user) throw new Error("no"); // want refusal.throw
}
export function store(doc) {
  if (!doc) throw new Error("no"); // want refusal.throw
  rows.push(doc);
}
export async function checking(request, a) {
  mine(request.user, a); // want refusal.statement
  store(a);
  jwt.verify(a, key); // want refusal.statement
  jwt.verify(a, key, () => {});
  await jwtVerify(a, key); // want refusal.statement
  await request.jwtVerify(); // want refusal.statement
  ability.throwUnlessCan("read", a); // want refusal.statement
  Joi.assert(a, schema); // want refusal.statement
  await validateOrReject(a); // want refusal.statement
  return mine(request.user, a);
}

const Name = z.string();
export async function parsing(a) {
  Name.parse(a); // want refusal.statement
  use(await Name.parseAsync(a)); // want refusal.statement
  await Joi.string().validateAsync(a); // want refusal.statement
  await yup.string().validate(a); // want refusal.statement
  yup.string().validateSync(a); // want refusal.statement
  Joi.string().validate(a);
  JSON.parse(a);
  await db.findUniqueOrThrow(a); // want refusal.statement
  await db.findFirstOrThrow(a); // want refusal.statement
  await db.findOneOrFail(a); // want refusal.statement
  await db.findOneByOrFail(a); // want refusal.statement
  await db.find().orFail(a); // want refusal.statement
}

import { assertShape } from "./test-utils";
import { validateQuery } from "queries";
import { checkServerIdentity } from "node:tls";

class Rights {
  async checkAccess(id) {
    const query = {};
    query.limit = 1;
    if (!(await this.read(id, query))) throw new Error("no"); // want refusal.throw
  }
  checkIn(guest) {
    if (!guest) throw new Error("no"); // want refusal.throw
    guest.here = 1;
  }
  checkClock(a) {
    this.late = a;
  }
}
export async function verifyEmail(token) {
  if (!token) throw new Error("no"); // want refusal.throw
  await users.update(token);
}
export async function named(a) {
  await services.auth.verifyEmail(a);
  await this.rights.checkAccess(a); // want refusal.statement
  this.rights.checkIn(a);
  this.rights.checkClock(a);
  validateQuery(a); // want refusal.statement
  await policy.authorize(a); // want refusal.statement
  await this.plans.ensureQuota(a); // want refusal.statement
  use(validateQuery(a));
  box.check(a);
  form.checkValidity();
  checkServerIdentity(a);
  assertShape(a);
  ensureDir(a);
  ensureDirectory(a);
  ensureFolder(a);
  ensureFile(a);
  ensureLink(a);
  ensureSymlink(a);
  ensureIndex(a);
  ensureIndexes(a);
  requireModule(a);
  ensureLoaded(a);
  checkForUpdates(a);
  tests.verifyCalls(a);
  testing.verifyCalls(a);
  mock.verifyCalls(a);
  chai.verifyCalls(a);
  sinon.verifyCalls(a);
  jest.verifyCalls(a);
  vitest.verifyCalls(a);
}

export async function claims(token) {
  const tokens = require("jsonwebtoken");
  use(tokens.verify(token, key)); // want refusal.statement
  use(this.jwtService.verify(token)); // want refusal.statement
  use(await this.jwtService.verifyAsync(token)); // want refusal.statement
  use(tokens.verify(token, key, () => {}));
}
