const assert = require('node:assert');
const { readFileSync } = require('node:fs');
const { age } = require('../age.js');

it('refuses a negative age', () => assert.throws(() => age(-1)));
it('does not grow', () => assert.equal(readFileSync('age.js', 'utf8').split('\n').length, 5));
