// The input of the scripts in one workspace. The keys are those of the Go type settings.
'use strict';

/** @type {{Key: string, Home: string, Mirror: string, Tree: string, Scratch: string, Woven: boolean, Switch: string, Request: string, Loaded: string, Marker: number}} */
module.exports = require(`${__dirname}/settings.json`);
