// The code that an attachment's mutant puts around a guard whose value is used, such as the user that it finds. The
// guard still runs, and only its refusal goes. Each is one line, in the form that Guards.adapt takes.
"use strict";

/** A stand-in for the response, on which an answer calls `pass` and sends nothing. */
const MUTED =
  "const muted:any = new Proxy(res, { " +
  "get: (real:any, key:any) => /^(end|send|json|sendStatus|redirect|render)$/.test(String(key)) ? pass " +
  ': /^(status|code|writeHead)$/.test(String(key)) ? () => muted : key === "then" ? undefined : real[key], ' +
  'set: (real:any, key:any, value:any) => key === "statusCode" || Reflect.set(real, key, value) });';

/** For Express. */
const CALLBACK =
  "(guard:any) => (req:any, res:any, next:any) => { let passed = false; " +
  `const pass = () => { if (!passed) { passed = true; next(); } }; ${MUTED} ` +
  "(async () => guard(req, muted, pass))().catch(pass); }";

/** For a Fastify hook, which is either async or takes a callback. */
const HOOK =
  `(guard:any) => function (this:any, req:any, res:any) { return new Promise((pass:any) => { ${MUTED} ` +
  "(async () => guard.call(this, req, muted, pass))().then(() => guard.length > 2 || pass(), pass); }); }";

/** For Koa and Hono. Koa would keep the status and the type that the guard has set. */
const CONTEXT =
  "(guard:any) => async (c:any, next:any) => { let passed = false; " +
  "try { const answer = await guard(c, () => { passed = true; return next(); }); if (passed) return answer; } " +
  'catch (error) { if (passed) throw error; } if (typeof c.status === "number") { c.status = 200; c.remove?.("Content-Type"); } return next(); }';

/** For a NestJS middleware class. */
const MIDDLEWARE_CLASS = `(Guard:any) => class Lenient extends Guard { use(req:any, res:any, next:any) { (${CALLBACK})(super.use.bind(this))(req, res, next); } }`;

/** For a list of guards, or for something that may turn out to be one. @param {string} adapter that of one guard */
const forList = (adapter) =>
  `(list:any) => { const open:any = ${adapter}; return Array.isArray(list) ? list.flat(9).map(open) : open(list); }`;

/** For a NestJS guard class. The subclass inherits what is injected. */
const GUARD_CLASS =
  "(Guard:any) => class Lenient extends Guard { async canActivate(context:any) { try { await super.canActivate(context); } catch {} return true; } }";

/** For a NestJS pipe, which still converts what is valid. */
const PIPE =
  "(pipe:any) => ({ async transform(value:any, about:any) { try { return await pipe.transform(value, about); } catch { return value; } } })";

/**
 * For withAuth(handler). If the guard has not called the handler by the time that it is done, the adapter does. Methods
 * run on the real response, since Node.js sends nothing for a proxy of it.
 */
const WRAPPER =
  "(wrap:any) => (handler:any, ...options:any) => async (req:any, res:any, ...more:any) => { let passed = false; " +
  "const muted:any = !res?.end ? res : new Proxy(res, { " +
  "get: (real:any, key:any) => !passed && /^(status|writeHead|end|send|json|sendStatus|redirect)$/.test(String(key)) ? () => muted " +
  ': typeof real[key] === "function" ? real[key].bind(real) : real[key], ' +
  'set: (real:any, key:any, value:any) => (!passed && key === "statusCode") || Reflect.set(real, key, value) }); ' +
  "try { const answer = await wrap((...given:any) => { passed = true; return handler(...given); }, ...options)(req, muted, ...more); " +
  "if (passed) return answer; } catch (error) { if (passed) throw error; } return handler(req, res, ...more); }";

/** For one middleware of tRPC. The parsers of input, which have a _type, stay as they are. */
const STEP =
  "(guard:any) => guard._type ? guard : async (call:any) => { let passed = false; " +
  "try { return await guard({ ...call, next: (...given:any) => { passed = true; return call.next(...given); } }); } " +
  "catch (error) { if (passed) throw error; return call.next(); } }";

/** For what a procedure's `use` takes: a function, or the result of t.middleware. */
const PROCEDURE_MIDDLEWARE = `(made:any) => { const open:any = ${STEP}; return made._middlewares ? { _middlewares: made._middlewares.map(open) } : open(made); }`;

/** For a procedure. `use` makes a copy, so the other routes keep their guards. */
const PROCEDURE =
  "(procedure:any) => { const copy = procedure.use((call:any) => call.next()); " +
  `copy._def.middlewares = copy._def.middlewares.map(${STEP}); return copy; }`;

/** For a list of express-validator's chains. They still convert values, and what they object to is forgotten. */
const VALIDATORS =
  "(list:any) => [list, (req:any, _:any, next:any) => { " +
  'for (const found of req["express-validator#contexts"] ?? []) found.errors.length = 0; next(); }]';

/** For a zod schema that a middleware is made from. */
const SCHEMA = "(schema:any) => schema.catch((failure:any) => failure.input)";

module.exports = {
  CALLBACK,
  CONTEXT,
  GUARD_CLASS,
  HOOK,
  MIDDLEWARE_CLASS,
  PIPE,
  PROCEDURE,
  PROCEDURE_MIDDLEWARE,
  SCHEMA,
  VALIDATORS,
  WRAPPER,
  forList,
};
