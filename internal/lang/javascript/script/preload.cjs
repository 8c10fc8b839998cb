// Every Node process of a run loads this first, through NODE_OPTIONS. Baselines,
// controls and trials all get it, so nothing that it does can be what kills a mutant.
'use strict';

const { syncBuiltinESMExports } = require('node:module');
const settings = require('./settings.cjs');

// Each project in a sweep preloads its own copy of these scripts. Only checkers.cjs differs between them,
// so install the rest once.
const mark = Symbol.for(`naysay ${settings.Home}`);
if (!(mark in process)) {
  Object.defineProperty(process, mark, {});
  require('./redirect.cjs').install();
  require('./options.cjs').install();
  if (settings.Woven) {
    require('./reads.cjs').install();
    require('./mocha-totals.cjs').install();
    require('./realms.cjs').install();
  }
}
require('./checkers.cjs').install();
syncBuiltinESMExports();
