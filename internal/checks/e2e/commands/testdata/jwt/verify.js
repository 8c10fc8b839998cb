// Usage: verify.js RELEASE KEYS TOKEN. With KEYS "by-kid", the key is looked up by the header's kid, which must be there.
const fs = require("fs");
const [release, keys, file] = process.argv.slice(2);
const jwt = require(release);
const token = fs.readFileSync(file, "utf8").trim();
const key = fs.readFileSync("public.pem", "utf8");
try {
  const { kid } = JSON.parse(Buffer.from(token.split(".")[0], "base64url"));
  if (keys === "by-kid" && typeof kid !== "string") throw new Error("no kid");
  jwt.verify(token, keys === "by-kid" ? new Map([["one", key]]).get(kid) : key, { audience: "shop" });
} catch (error) {
  console.log("refused:", error.message);
  process.exit(1);
}
