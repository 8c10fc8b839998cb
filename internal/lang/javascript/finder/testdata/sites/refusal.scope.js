export async function queries(db, id, me) {
  db.findFirst({ where: { id, ownerId: me } }); // want refusal.scope
  db.findFirst({ where: { id, user_id: me } }); // want refusal.scope
  db.findFirst({ where: { id, author: me } }); // want refusal.scope
  db.findFirst({ where: { id, creator: me } }); // want refusal.scope
  db.findFirst({ where: { id, createdBy: me } }); // want refusal.scope
  db.findFirst({ where: { id, tenantId: me } }); // want refusal.scope
  db.findFirst({ where: { id, orgId: me } }); // want refusal.scope
  db.findFirst({ where: { id, organizationId: me } }); // want refusal.scope
  db.findFirst({ where: { id, organisationId: me } }); // want refusal.scope
  db.findFirst({ where: { id, accountId: me } }); // want refusal.scope
  db.findFirst({ where: { id, teamId: me } }); // want refusal.scope
  db.findFirst({ where: { id, workspaceId: me } }); // want refusal.scope
  db.findFirst({ where: { id, companyId: me } }); // want refusal.scope
  db.findFirst({ where: { id, customerId: me } }); // want refusal.scope
  db.findMany({ where: { AND: [{ project: { ownerId: me } }] } }); // want refusal.scope
  db.findMany({ where: { NOT: { ownerId: me }, title: id, userId: null } });
  db.findUnique({ where: { userId_teamId: { userId: me, teamId: id } } }); // want refusal.scope
  db.create({ data: { ownerId: me } });
  db.findUnique({ where: { userId: me } });
  db.update({ where: { userId: me } });
  db.delete({ where: { userId: me } });
  db.upsert({ where: { userId: me } });
  db.findUniqueOrThrow({ where: { userId: me } }); // want refusal.statement
  db.aggregate([{ $match: { owner: me } }]); // want refusal.scope
  db.findOne({ id, owner: me }); // want refusal.scope
  db.deleteMany({ id, owner: me }); // want refusal.scope
  db.findOneBy({ id, owner: me }); // want refusal.scope
  db.where({ id, owner: me }); // want refusal.scope
  db.andWhere({ id, owner: me }); // want refusal.scope
  db("docs").where("docs.user_id", me); // want refusal.scope
  db("docs").andWhere("docs.user_id", me); // want refusal.scope
  db("docs").whereIn("docs.user_id", me); // want refusal.scope
  db.where("doc.ownerId = :me", { me }); // want refusal.scope
  db.andWhere("doc.ownerId = :me", { me }); // want refusal.scope
  db.whereRaw("doc.ownerId = :me", { me }); // want refusal.scope
  db.select().where(and(eq(docs.id, id), eq(docs.ownerId, me))); // want refusal.scope
  db.select().where(and(eq(docs.id, id), inArray(docs.ownerId, me))); // want refusal.scope
  db.select().innerJoin(users, eq(docs.ownerId, users.id));
  rows.filter((row) => row.id === id && row.orgId === me); // want refusal.scope
  rows.find((row) => row.id === id && row.orgId === me); // want refusal.scope
  rows.findIndex((row) => row.id === id && row.orgId === me); // want refusal.scope
  const where = { tenantId: me }; // want refusal.scope
  const filter = { tenantId: me }; // want refusal.scope
  const conditions = { tenantId: me }; // want refusal.scope
  filter.ownerId = me; // want refusal.scope
  db.query("UPDATE docs SET owner_id = $1 WHERE id = $2");
  db.query("SELECT * FROM docs WHERE id = ? AND owner_id = ?", [id, me]); // want refusal.scope
  sql`SELECT * FROM docs
    WHERE "tenantId" = ${me}`; // want refusal.scope
}

export function owners(db, id, me, req) {
  db.findOne({ id, projectId: me }); // want refusal.scope
  db.findOne({ id, memberId: me }); // want refusal.scope
  db.findOne({ id, senderId: me }); // want refusal.scope
  db.findOne({ id, recipientId: me }); // want refusal.scope
  db.findOne({ id, followerId: me }); // want refusal.scope
  db.findOne({ id, expiresAt: me }); // want refusal.scope
  db.findOne({ id, validUntil: me }); // want refusal.scope
  db.findOne({ id, dateEnd: me }); // want refusal.scope
  db.findOne({ id, maxUses: me }); // want refusal.scope
  db.findOne({ id, reviewerId: req.user.id }); // want refusal.scope
  db.findOne({ id: req.user.id, parentId: id });
  const whereClause = { tenantId: me }; // want refusal.scope
  db.query("SELECT * FROM docs WHERE team_id IN (?)"); // want refusal.scope
  db.query("SELECT * FROM docs WHERE team_id = ANY($1)"); // want refusal.scope
  db.from("docs").eq("user_id", me); // want refusal.scope
  db.andWhereRaw("owner_id = ?", [me]); // want refusal.scope
  db.orWhere("doc.ownerId = :me", { me }); // want refusal.scope
  list.push(eq(docs.ownerId, me)); // want refusal.scope
}

export function alternatives(db, id, me) {
  db.findMany({ where: { id, OR: [{ ownerId: me }, { open: true }] } }); // want refusal.scope
  db.findAll({ where: { [Op.or]: { ownerId: me, open: true } } }); // want refusal.scope
  db.findAll({ where: { [Op.and]: [{ ownerId: me }] } }); // want refusal.scope
  db.select().where(or(eq(docs.ownerId, me), eq(docs.open, true))); // want refusal.scope
  db.where((q) => q.where({ user_id: me }).orWhere("open", true)); // want refusal.scope
  db.where(function () {
    this.whereNull("user_id");
    this.orWhere("user_id", me); // want refusal.scope
  });
}

// A mutant of any of these would make the query fail, or find less.
export function needed(db, id, me) {
  db.findMany({ where: { isNot: { ownerId: me } } });
  db.findMany({ where: { none: { ownerId: me } } });
  db.findMany({ where: { every: { ownerId: me } } });
  db.findMany({ where: { data: { ownerId: me } } });
  db.findMany({ where: { select: { ownerId: me } } });
  db.findMany({ where: { include: { ownerId: me } } });
  db.findMany({ where: { orderBy: { ownerId: me } } });
  db.findMany({ where: { relations: { ownerId: me } } });
  db.findMany({ where: { order: { ownerId: me } } });
  db.findMany({ where: { [Op.not]: { ownerId: me } } });
  db.findMany({ where: { $not: { ownerId: me } } });
  db.findMany({ where: { $nor: { ownerId: me } } });
  db.findUnique({ where: { slug_teamId: { slug: id, teamId: me } } }); // want refusal.scope
  db.findUnique({ where: { userId: me, deleted: false } }); // want refusal.scope
  db.update({ where: { id: 1, deleted: false } }); // want refusal.scope
  db.findOrCreate({ where: { id, userId: me } });
  db.findOrBuild({ where: { id, userId: me } });
  db.updateOne({ id, userId: me }, {}, { upsert: true });
  db.update({ userId: me }, {});
  db.delete({ userId: me });
  db.softDelete({ userId: me });
  db.whereNotExists((q) => q.where("user_id", me));
  db.query("SELECT * FROM docs WHERE id NOT IN (SELECT max(id) FROM seen WHERE user_id = ?)");
  db.query("SELECT * FROM docs WHERE user_id = ??");
  Doc.where("owner", me).exec();
  // With another key, they are sites again.
  db.update({ where: { ownerId: me, id } }); // want refusal.scope
  db.update({ id, userId: me }, {}); // want refusal.scope
}
