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
    if (isValidKey(key)) continue; // want refusal.skip
    if (key === "name") continue; // want refusal.skip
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

export function choose(input, root, max) {
  if (root && isNameSane(input)) load(input); // want refusal.skip
  if (isLegalName(input)) load(input); // want refusal.skip
  if (isIllegal(input)) input = ""; // want refusal.skip
  if (isMalicious(input)) input = ""; // want refusal.skip
  if (isPolluted(input)) input = ""; // want refusal.skip
  if (input.isValid()) load(input);
  use(input.startsWith("vbscript:") ? "#" : input); // want refusal.skip
  use(input.includes("\0") ? "" : input); // want refusal.skip
  use(/[\r\n]/.test(input) ? "" : input); // want refusal.skip
  if (input.startsWith(root)) load(input); // want refusal.skip
  if (input.startsWith(baseDir)) load(input); // want refusal.skip
  if (input.startsWith(directory)) load(input); // want refusal.skip
  if (input.startsWith(folder)) load(input); // want refusal.skip
  if (input.startsWith(cwd)) load(input); // want refusal.skip
  if (input.indexOf(dest + sep) === 0) load(input); // want refusal.skip
  if (input.depth > max) input = cut(input); // want refusal.skip
  if (input.size > max) input = cut(input); // want refusal.skip
  if (input.bytes > max) input = cut(input); // want refusal.skip
  if (input.length > max) input = cut(input); // want refusal.skip
  if (input.count > max) input = cut(input); // want refusal.skip
  if (input.length > 1000) input = cut(input); // want refusal.skip
  if (input.length > 2) input = cut(input);
  if (isValidName(input)) load(input);
  else throw new Error("no"); // want refusal.throw
}

export function lookUp(table, key) {
  const seen = Object.create(null); // want refusal.skip
  const unused = Object.create(null);
  if (Object.hasOwn(table, key)) seen[key] = table[key]; // want refusal.skip
  if (Object.prototype.hasOwnProperty.call(table, key)) use(table[key]); // want refusal.skip
  if (hasOwnProp(table, key)) use(table[key]); // want refusal.skip
  if (table.hasOwnProperty("name")) use(table.name);
  for (key in table) if (table.hasOwnProperty(key)) use(table[key]);
}
