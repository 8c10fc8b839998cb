// Is preloaded under `node --test`, so that Node itself says which files it
// would run, and with which options. None of them gets to start.
'use strict';

const { appendFileSync } = require('node:fs');
const { resolve } = require('node:path');
const settings = require('./settings.cjs');

if (process.env.NODE_TEST_CONTEXT) {
  // Newer versions of Node repeat NODE_OPTIONS here, with the preloads of this mirror, which are wrong for any other.
  const isOurs = (/** @type {string | undefined} */ option) => option?.includes(settings.Home);
  const Options = process.execArgv.filter((option, i, all) => !isOurs(option) && !(option === '--require' && isOurs(all[i + 1])));
  appendFileSync(settings.Request, `${JSON.stringify({ File: resolve(process.argv[1]), Options })}\n`);
  process.exit(0);
}
