type Request = { user?: { id: number }; name: string };
type Response = { status(code: number): Response; end(): void; redirect(to: string): void };
type Middleware = (req: Request, res: Response, next: () => void) => void;
declare const app: { get(path: string, ...handlers: Middleware[]): void };
declare const db: {
  findFirst(query: { where: { id: number; ownerId?: number } }): string | null;
  findFirstOrThrow(query: { where: { id: number; ownerId?: number } }): string;
};
declare const nameSchema: { parse(value: unknown): string };
declare function escapeHtml(text: string): string;
declare function UseGuards(...guards: (object | (new () => object))[]): (target: unknown) => void;
declare function Roles(role: string): (target: unknown) => void;

const LOGIN = "/login";
function signIn(req: Request, res: Response, next: () => void) {
  req.user = { id: 1 };
  if (req.name) return next();
  res.redirect(LOGIN);
}
function owner(req: Request, res: Response, next: () => void) {
  if (req.name === "root") return next();
  if (!req.user) return res.status(401).end();
  if (req.user.id > 1) next();
  else res.status(403).end();
}
app.get("/", signIn, owner, (_req, res) => res.end());

export function read(id: number, me: number, name: unknown) {
  const found = db.findFirstOrThrow({ where: { id, ownerId: me } });
  return found.length + escapeHtml(nameSchema.parse(name)).length;
}
export function canRead(user: { id: number } | undefined, level: number): boolean {
  return user !== undefined && user.id > 1 && level > 2;
}

class Guard {
  canActivate(request: Request) {
    request.user = { id: 1 };
    return request.name === "a";
  }
}
@UseGuards(Guard)
@Roles("admin")
export class Controller {}

const guards = [signIn, owner];
app.get("/", ...guards, (_req, res) => res.end());

declare function isSafeKey(key: string): boolean;
const MAX_ROWS = 9;
export function show(user: { password: string; id: number }, table: Record<string, number>, key: string) {
  const { password, ...rest } = user;
  const rows = Object.hasOwn(table, key) ? table[key] : 0;
  const count = Math.min(rows, MAX_ROWS);
  const name = isSafeKey(key) ? key : "";
  return [rest.id, count, [name].map(escapeHtml)];
}

declare const consumer: { apply(middleware: new () => object): void };
class SignIn {
  use(req: Request, _res: Response, next: () => void) {
    req.user = { id: 1 };
    if (!req.name) throw new Error("no");
    next();
  }
}
consumer.apply(SignIn);

type Session = { user: { id: number; isAdmin: boolean; token: string } };
declare function requireSession(): Promise<Session>;
const withTeam = (handler: (team: string) => number) => async (req: Request) => {
  if (!req.name) throw new Error("no");
  return handler(req.name);
};
export const teamSize = withTeam((team) => team.length);
export async function remove(doc?: { userId: number }) {
  const session = await requireSession();
  if (!doc) return { status: 404 as const };
  const mine = doc.userId === session.user.id;
  if (mine) return { status: 200 as const, user: { ...session.user, token: "" }, code: "f(" + JSON.stringify(doc) + ")" };
  return { status: 403 as const };
}
