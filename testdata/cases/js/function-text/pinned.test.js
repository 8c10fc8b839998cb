const assert = require('node:assert');
const { readFileSync } = require('node:fs');
const test = require('node:test');

test('has no dead code', () => assert.doesNotMatch(readFileSync('pinned.js', 'utf8'), /if \(false\)/));
