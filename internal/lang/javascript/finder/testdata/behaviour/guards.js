// Small stand-ins for the frameworks, so that each edit of a guard makes a difference that can be seen.
const chain = (rules) => ({
  min: (least) => chain([...rules, (value) => value >= least]),
  custom: (rule) => chain([...rules, rule]),
  isInt: () => chain([...rules, Number.isInteger]),
  parse (value) {
    if (rules.every((rule) => rule(value))) return [value]
    throw new Error('does not fit')
  }
})
const require = () => ({ z: { string: () => chain([]), email: () => chain([(value) => value === '1']) }, body: () => chain([]) })
const response = () => ({
  status (code) { note(code); return this },
  end () { note('end') },
  redirect (to) { note(to) }
})
const run = (req, [first, ...rest], res) => first(req, res, () => run(req, rest, res))
const settle = async () => { for (let i = 0; i < 9; i++) await 0 }

function signIn (req, res, next) {
  if (req.b === 2) return next()
  req.user = req.a
  if (!req.a) return res.status(401).end()
  if (req.a === 2) {
    res.redirect('/login')
    return
  }
  next()
}
function onlyOne (req, res, next) {
  if (req.user === 1) next()
  else res.status(403).end()
}
exports.express = async (a, b) => {
  const app = { get: (path, ...handlers) => run({ a, b }, handlers, response()) }
  app.get('/', signIn, onlyOne, (req) => note(req.user))
  await settle()
}

async function hook (request, reply) {
  request.user = request.a
  if (!request.a) return reply.status(401).end()
}
exports.fastify = async (a) => {
  const request = { a }
  const app = { addHook: (name, guard) => guard(request, response()) }
  await app.addHook('onRequest', hook)
  return request.user
}

async function onion (ctx, next) {
  ctx.user = ctx.a
  if (ctx.a) return next()
  ctx.status = 401
  ctx.body = 'no'
}
exports.koa = async (a) => {
  const ctx = { a, status: 404 }
  const app = { use: (guard) => guard(ctx, () => note(ctx.user)) }
  await app.use(onion)
  return ctx.status
}

exports.schemas = (a, b) => {
  const { z } = require('zod')
  const { body } = require('express-validator')
  const name = z.email()
    .min(1)
  name.parse(a)
  return body('b').isInt().parse(b)
}
exports.queries = (a, b) => {
  const db = { findMany: (query) => query, where (...given) { note(given[0]); return this }, findFirst: () => 0, findFirstOrThrow: () => 1 }
  const filter = { ownerId: a, b }
  filter.teamId = b
  db.where('user_id', a).where('doc.ownerId = :a')
  return [db.findFirstOrThrow(), db.findMany({ where: { b, userId: a } }), filter, `SELECT 1
    WHERE owner_id = ${a}`, [{ orgId: 1 }].filter((row) => row.orgId === a)]
}
exports.copy = (a, b) => {
  const escapeHtml = (text) => `[${text}]`
  const headers = { cookie: 1, authorization: 2 }
  for (const key of ['__proto__', 'a']) {
    if (key === '__proto__') continue
    note(key)
  }
  if (a === 1 || b === 1) delete headers.cookie
  delete headers.authorization
  return [headers, escapeHtml(a), '<'.replace(/</g, '&lt;')]
}
exports.canEdit = (a, b) => {
  if (a === 2) return true
  return a === b && note(b) > 0
}
exports.lists = async (a, b) => {
  const app = { get: (path, ...handlers) => run({ a, b }, handlers, response()) }
  const guards = [signIn, onlyOne]
  app.get('/', ...guards, (req, res, next) => {
    signIn(req, res, next)
  }, (req) => note(req.user))
  await settle()
}
exports.hidden = (a, b) => {
  const { password, ...rest } = { password: a, b }
  const table = Object.create(null)
  const key = a ? 'constructor' : 'b'
  const app = { post: (path, options) => options }
  Object.hasOwn(rest, key) && note(typeof rest[key])
  return [rest, typeof table[key], app.post('/', { schema: { body: rest } }, note)]
}

const withTeam = (handler) => async (req, res) => {
  if (!req.a) return res.status(401).end()
  return handler(req, res, req.a)
}
exports.wrapped = (a) => withTeam((req, res, team) => res.redirect(team))({ a }, response())

const procedure = (middlewares) => ({
  _def: { middlewares },
  use (guard) { return procedure([...this._def.middlewares, guard]) },
  query (last) {
    const call = (ctx, [first, ...rest]) => first ? first({ ctx, next: () => call(ctx, rest) }) : last(ctx)
    return (ctx) => call(ctx, this._def.middlewares)
  }
})
exports.procedures = (a) => {
  const t = { procedure: procedure([]) }
  const memberProcedure = t.procedure.use(async ({ ctx, next }) => {
    if (!ctx) throw new Error('no')
    return next()
  })
  return memberProcedure.query(note)(a)
}

async function requireMember (a) {
  if (a === 2) throw new Error('no')
  return { id: a }
}
exports.rejections = async (a, b) => {
  const user = await requireMember(a)
  const mine = user.id && b?.userId === user.id
  if (!b) return { status: 400 }
  const db = { findUnique: (query) => query, findFirst: (query) => [query] }
  const row = db.findUnique({ where: { userId_teamId: { userId: a, teamId: b } } })
  if (a) return [mine, row, { ...user, token: '' }, 'f(' + JSON.stringify(a + '"') + ')']
  return { status: 403 }
}
