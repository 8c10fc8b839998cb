// Writes Mocha's totals to the trial's log, where the suite of a command reads them beside
// its output. A reporter may print no totals, and then tests that all skip look like a pass.
'use strict';

const { EventEmitter } = require('node:events');
const fs = require('node:fs');
const { intercept } = require('./intercept.cjs');
const { naysay: theSwitch } = require('./switch.cjs');

/** Mocha's runner is the emitter that counts passes. */
function watchRunners() {
  intercept(EventEmitter.prototype, 'emit', (args, proceed, emitter) => {
    const stats = args[0] === 'end' ? emitter?.stats : undefined;
    if (typeof stats?.passes === 'number') theSwitch.write(`${stats.passes} passing\n${stats.pending} pending`);
    return proceed(args);
  });
}

function install() {
  if (!theSwitch.isRecording()) return;
  let loaded = false;
  intercept(fs, 'realpathSync', (args, proceed) => {
    if (!loaded && String(args[0]).includes('/node_modules/mocha/')) {
      loaded = true;
      watchRunners();
    }
    return proceed(args);
  });
}

module.exports = { install };
