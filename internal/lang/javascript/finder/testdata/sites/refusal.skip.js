const RESERVED = new Set(["__proto__"]);

export function merge(target, source) {
  for (const key of Object.keys(source)) {
    if (key === "__proto__") continue; // want refusal.skip
    if (key === "constructor") continue; // want refusal.skip
    if (key === "prototype") continue; // want refusal.skip
    if (key === "..") continue; // want refusal.skip
    if (key === "javascript:") continue; // want refusal.skip
    if (RESERVED.has(key)) break; // want refusal.skip
    if (key.includes("../")) return; // want refusal.skip
    if (key.startsWith("..")) continue; // want refusal.skip
    if (/__proto__/.test(key)) continue; // want refusal.skip
    if (key.indexOf("..") !== -1) continue; // want refusal.skip
    if (!isValidKey(key)) continue; // want refusal.skip
    if (isValidKey(key)) continue;
    if (key === "name") continue;
    if (key !== "__proto__") target[key] = source[key]; // want refusal.skip
  }
  source.filter((key) => key && !RESERVED.has(key)); // want refusal.skip
  source.filter((user) => user.isAdmin);
}

export function follow(from, to, headers) {
  if (
    from.protocol !== to.protocol || // want refusal.skip
    from.host !== to.host // want refusal.skip
  ) {
    delete headers.authorization;
    delete headers.host;
  }
  if (token && from.origin === to) headers.authorization = token; // want refusal.skip
  if (token && from.origins === to) headers.authorization = token; // want refusal.skip
  if (token && from.host === to) headers.authorization = token; // want refusal.skip
  if (token && from.hostname === to) headers.authorization = token; // want refusal.skip
  if (token && from.domain === to) headers.authorization = token; // want refusal.skip
  if (token && from.protocol === to) headers.authorization = token; // want refusal.skip
  if (isSameOrigin(to)) headers.set("x-csrf", token); // want refusal.skip
  if (isSameOrigin(to)) headers.setHeader("x-csrf", token); // want refusal.skip
  if (isSameOrigin(to)) headers.header("x-csrf", token); // want refusal.skip
  if (token) headers.authorization = token;
}
