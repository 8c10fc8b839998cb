const BLOCK = false;
export function copy(files, seen) {
  for (const file of files) {
    const odd = !file.name || tail(file.name) !== file.name;
    if (odd) {
      const shown = quote(file.name);
      warn(shown);
      continue; // want refusal.skip
    }
    if (file.offset > 9) break; // want refusal.skip
    if (seen.has(file)) continue;
    if (file.type === "link" || isString(file) || file.parts.length === 0) continue;
    if (i === last) continue;
    save(file);
    if (file.name === "end") break;
  }
}
export function point(x, y) {
  if (x == null || typeof y !== "object") return null;
  if (!y.minus(x).isZero()) return null; // want refusal.verdict
  const found = /^\d+$/.exec(x);
  if (!found) return -1; // want refusal.verdict
  const row = load(x);
  if (!row) return null;
  return row;
}
export function order(a, b) {
  if (a < b) return -1;
  return 1;
}
export function put(a) {
  if (fits(a)) save(a); // want refusal.skip
  else console.warn("left out");
}
export const digits = (a) => (a.endsWith("0") ? read(a) : null); // want refusal.verdict
export function show(post, reader) {
  if (!reader) return BLOCK; // want refusal.verdict
  return draw(post);
}
export function* publish() {
  if (this.old) {
    this.status = 403; // want refusal.statement
    this.body = "no";
    return; // want refusal.fallthrough
  }
  yield save(this);
}
export function edit(session, post) {
  let isAllowed;
  isAllowed = post.isDraft; // want refusal.verdict
  save(isAllowed);
}
function gate(req, res, next) {
  if (req.local) return next(); // want refusal.shortcut
  if (req.listed) return next(); // want refusal.shortcut
  throw new Error("no"); // want refusal.statement refusal.throw
}
function rule(req, res, next) {
  const error = req.acl.explain();
  if (req.bad) return next(error);
  next();
}
app.get("/a", rule, handle); // want refusal.attachment
app.get("/b", shared.brute.byAddress, handle); // want refusal.attachment
app.use(bodyParser({ jsonLimit: config.jsonLimit })); // want refusal.constraint
