const assert = require('node:assert');
const { age } = require('../age.js');

describe('age', () => {
  before(function () {
    if (!process.env.AGES_DATABASE) this.skip();
  });

  it('refuses a negative one', () => assert.throws(() => age(-1)));
});
