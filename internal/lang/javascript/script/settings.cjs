// What the scripts of one mirror are told. The keys are those of the Go type settings.
'use strict';

/** @type {{Key: string, Home: string, Mirror: string, Tree: string, Scratch: string, Woven: boolean, Switch: string, Order: string, Loaded: string, Beacon: number}} */
module.exports = require(`${__dirname}/settings.json`);
