const assert = require('node:assert');
const { readFileSync } = require('node:fs');
const test = require('node:test');
const { rename } = require('./dist/rename.js');

test('no name', () => assert.throws(() => rename('', true)));
test('runs on the server', () => {
  assert.equal(readFileSync(`${__dirname}/actions/rename.ts`, 'utf8').split('\n')[0], "'use server';");
});
test('does not grow', () => {
  assert.equal(readFileSync(`${__dirname}/actions/rename.ts`, 'utf8').trimEnd().split('\n').length, 11);
});
