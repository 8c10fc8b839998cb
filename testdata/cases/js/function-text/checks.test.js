const assert = require('node:assert');
const { once } = require('node:events');
const test = require('node:test');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { inContext, inWorker } = require('./checks.js');

test('in a context', () => {
  for (const name of [null, '']) assert.throws(() => vm.runInNewContext(`(${inContext})(name)`, { name }));
});

test('in a worker', async () => {
  for (const name of ['null', '""']) await assert.rejects(once(new Worker(`(${inWorker})(${name})`, { eval: true, env: {} }), 'exit'));
});
