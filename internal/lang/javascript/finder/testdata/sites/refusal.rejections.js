const nope = (why) => ({ why, code: 403 });
export function fields(a) {
  if (a.b) return { status: 403 }; // want refusal.statement
  if (a.b) return { statusCode: 403 }; // want refusal.http
  if (a.b) return { code: 403 }; // want refusal.statement
  if (a.b) return { httpStatus: 403 }; // want refusal.statement
  if (a.b) return { error: a.why }; // want refusal.statement
  if (a.b) return { errors: a.why }; // want refusal.statement
  if (a.b) return { notFound: a.why }; // want refusal.statement
  if (a.b) return { redirect: a.why }; // want refusal.statement
  if (a.b) return { status: "failed" }; // want refusal.statement
  if (a.b) return { status: "user_exists" }; // want refusal.statement
  if (a.b) return { status: "invalid_data" }; // want refusal.statement
  if (a.b) return { status: 200 };
  if (a.b) return { error: null };
  return a;
}
export function calls(a, ctx) {
  if (a.b) return jsonOf(a, 403); // want refusal.statement
  if (a.b) return sendOf(a, 403); // want refusal.http
  if (a.b) return responseOf(a, 403); // want refusal.statement
  if (a.b) return respondOf(a, 403); // want refusal.http
  if (a.b) return replyOf(a, 403); // want refusal.statement
  if (a.b) return resOf(a, 403); // want refusal.statement
  if (a.b) return resultOf(a, 403); // want refusal.statement
  if (a.b) return errorOf(a, 403); // want refusal.statement
  if (a.b) return failOf(a, 403); // want refusal.statement
  if (a.b) return statusOf(a, 403); // want refusal.statement
  if (a.b) return a.unauthorized(); // want refusal.statement
  if (a.b) return a.badRequest(); // want refusal.statement
  if (a.b) return a.deny(); // want refusal.statement
  if (a.b) return a.sendError(); // want refusal.statement
  if (a.b) return a.errorResponse(); // want refusal.statement
  if (a.b) return nope("no"); // want refusal.statement
  if (a.b) return new Outcome(a, 404, "no such row"); // want refusal.statement
  if (a.b) return new ApiError(a).toResponse(); // want refusal.statement
  if (a.b) return problem("forbidden:chat"); // want refusal.statement
  if (a.b) return (ctx.body = a.result(null, 400)); // want refusal.statement
  if (a.b) return delay(400);
  if (a.b) return isNotFound(a);
  return a;
}
export async function handedOn(a) {
  const { error, parsed } = await read(a);
  if (error) return error(); // want refusal.statement
  if (!parsed.success) return parsed; // want refusal.statement
  if (parsed instanceof Response) return parsed; // want refusal.statement
  if (parsed.cached) return parsed;
  return a;
}
export function last(a) {
  if (a.b) return { status: 200 };
  return { status: 403 }; // want refusal.statement
}
export async function kept(a, app) {
  const user = await requireUser(a); // want refusal.statement
  const row = await a.getOrThrow(user); // want refusal.statement
  const folder = await ensureDir(row);
  return await app.schemas.comment.validate(folder); // want refusal.statement
}
export function otherwise(a) {
  if (a.b) // want refusal.statement
    return { status: 403 };
  else return { status: 200 };
}
export function reused(a) {
  if (a.newPassword === a.oldPassword)
    return { status: 400 }; // want refusal.statement
  return a;
}
