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
  db.findUnique({ where: { userId_teamId: { userId: me, teamId: id } } });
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
