import clean0 from "escape-html";
import clean1 from "sanitize-html";
import clean2 from "sanitize-filename";
import clean3 from "xss";
import clean4 from "encodeurl";
import clean5 from "escape-string-regexp";
import { body } from "express-validator";
import he from "he";
import path from "node:path";

export function render(req, a, headers) {
  use(clean0(a)); // want refusal.sanitiser
  use(clean1(a)); // want refusal.sanitiser
  use(clean2(a)); // want refusal.sanitiser
  use(clean3(a)); // want refusal.sanitiser
  use(clean4(a)); // want refusal.sanitiser
  use(clean5(a)); // want refusal.sanitiser
  use(he.encode(a)); // want refusal.sanitiser
  use(_.escape(a)); // want refusal.sanitiser
  use(DOMPurify.sanitize(a)); // want refusal.sanitiser
  use(escapeRegExp(a)); // want refusal.sanitiser
  use(htmlEscape(a)); // want refusal.sanitiser
  use(escape(a), escapeHtml("fixed"), path.basename(a));
  console.log(escapeHtml(a));
  use(path.join(root, path.basename(a))); // want refusal.sanitiser
  use(path.normalize(req.url)); // want refusal.sanitiser
  use(a.replace(/</g, "&lt;")); // want refusal.sanitiser
  use(a.replaceAll("../", "")); // want refusal.sanitiser
  use(a.replace(/ /g, ""));
  body("a").escape(); // want refusal.sanitiser
  body("a").stripLow(); // want refusal.sanitiser
  delete a.authorization; // want refusal.sanitiser
  delete a.cookie; // want refusal.sanitiser
  delete a.password; // want refusal.sanitiser
  delete a.secret; // want refusal.sanitiser
  delete a.xsrf; // want refusal.sanitiser
  delete a.csrf; // want refusal.sanitiser
  headers.delete("cookie"); // want refusal.sanitiser
  req.removeHeader("Authorization"); // want refusal.sanitiser
  delete a.name;
}

export function clean(a, req) {
  use(redactUrl(a)); // want refusal.sanitiser
  use(stripTags(a)); // want refusal.sanitiser
  use(maskToken(a)); // want refusal.sanitiser
  use(htmlEncode(a)); // want refusal.sanitiser
  use(`/docs/${encodeURIComponent(a)}`); // want refusal.sanitiser
  use("/docs/" + encodeURI(a)); // want refusal.sanitiser
  use(a.map(escapeHtml)); // want refusal.sanitiser
  use(a.replace(/[&<>]/g, entity)); // want refusal.sanitiser
  use(a.replace(UNSAFE_CHARS, entity)); // want refusal.sanitiser
  use(a.replace(pattern, escapeChar)); // want refusal.sanitiser
  use(a.replace(/[$`]/g, "\\$&")); // want refusal.sanitiser
  use(a.replace(/[^\w.-]/g, "_")); // want refusal.sanitiser
  use(a.replace(/key=\w+/, "***")); // want refusal.sanitiser
  use(db.escape(a), mysql.escape(a), sequelize.escape(a), connection.escape(a), pool.escape(a));
  use(Math.min(a, MAX_ROWS)); // want refusal.sanitiser
  use(Math.min(100, req.query.limit)); // want refusal.sanitiser
  use(Math.min(a, 100), Math.min(a.length, MAX_ROWS));
}

export function hide(a) {
  a.auth = null; // want refusal.sanitiser
  a.password = "[redacted]"; // want refusal.sanitiser
  this.password = null;
  const { password, ...rest } = a; // want refusal.sanitiser
  const { secret, ...others } = a;
  use(rest, secret, others);
  use(omit(a, ["name", "password"])); // want refusal.sanitiser
  use(exclude(a, "password")); // want refusal.sanitiser
  use(a.select("-password")); // want refusal.sanitiser
  use(a.select("password"));
}
