import assert from "node:assert";
import check, { before, describe as group } from "node:test";
import { vi } from "vitest";

export function age(n, it) {
  assert.ok(n >= 0); // want refusal.assert
  if (vi.isMockFunction(n)) throw new TypeError("a mock"); // want refusal.throw
  if (!import.meta.vitest) throw new Error("only for tests"); // want refusal.throw
  it("is a parameter", () => {
    assert.ok(n < 200); // want refusal.assert
  });
}

if (import.meta.vitest) assert.ok(age(1));
if (age && import.meta.vitest !== undefined) assert.ok(age(1));
import.meta.vitest && assert.ok(age(1));
const { vitest: runner } = { vitest: null }, inSource = import.meta.vitest;
if (inSource) {
  assert.ok(age(1));
} else {
  assert.ok(age(2)); // want refusal.assert
}
if (runner || inSource) assert.ok(age(3)); // want refusal.assert

group("age", () => assert.ok(age(1)));
before(() => assert.ok(age(1)));
check.skip("age", () => {
  if (!age(1)) throw new Error("wrong");
});
require("node:test")("age", () => assert.ok(age(1)));
test.each([1])("age", (n) => assert.ok(age(n)));
