// Usage: node main.cjs PARSER REQUEST. Prints the answer as JSON.
"use strict";

const fs = require("node:fs");
const { outline } = require("./outline.cjs");
const { check, search } = require("./search.cjs");

const parser = require(process.argv[2]);
const request = JSON.parse(fs.readFileSync(process.argv[3], "utf8"));
function answer() {
  if (request.Outline) return outline(parser, request.Outline);
  return request.Texts ? check(parser, request.Texts) : search(parser, request);
}

process.stdout.write(JSON.stringify(answer()));
