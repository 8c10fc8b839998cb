"use strict";

const assert = require("node:assert");
const { test } = require("node:test");
const { request } = require("./app.cjs");

test("staff get the report", async () => assert.equal(await request("/report", "ann"), 200));
test("strangers must sign in", async () => assert.equal(await request("/report"), 401));
test("others get some answer", () => request("/report", "bob"));
