// Writes the listing of a Mocha project: how to start its Mocha, and which files that would load.
// Usage: node mocha-list.cjs ARGUMENT...
'use strict';

const { spawnSync } = require('node:child_process');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join, relative } = require('node:path');
const settings = require('./settings.cjs');

/** Earlier versions read their options in another way. */
const OLDEST = 6;

const project = createRequire(`${process.cwd()}/`);

/**
 * Makes a path hold in every mirror.
 * @param {string} path
 */
const portable = (path) => (path.startsWith(`${settings.Mirror}/`) ? `./${relative('.', path)}` : path);

/**
 * Returns the modules that nyc would have loaded first, such as a compiler, or undefined if it cannot say.
 * @returns {Promise<string[] | undefined>}
 */
async function requiredByNyc() {
  if (!process.env.NAYSAY_NYC) return [];
  try {
    process.argv.push(...JSON.parse(process.env.NAYSAY_NYC), 'mocha');
    const { argv } = await project('nyc/lib/config-util.js')();
    return [argv.require ?? []].flat().map(portable);
  } catch {
    return undefined;
  }
}

/** @param {string[]} given */
async function list(given) {
  const manifest = project.resolve('mocha/package.json');
  const { version, bin } = JSON.parse(readFileSync(manifest, 'utf8'));
  const required = await requiredByNyc();
  if (parseInt(version) < OLDEST || !required) return { Opaque: true };
  const Program = portable(join(dirname(manifest), bin.mocha));
  const args = [...required.flatMap((name) => ['--require', name]), ...given, '--no-watch'];
  const { status } = spawnSync(process.execPath, [...process.execArgv, Program, '--require', `${__dirname}/mocha-hook.cjs`, ...args], {
    stdio: 'inherit',
    env: { ...process.env, NAYSAY_MOCHA_LIST: '1' },
  });
  if (status !== 0 || !existsSync(settings.Request)) process.exit(1);
  const { files, parallel, fixtures } = JSON.parse(readFileSync(settings.Request, 'utf8'));
  return {
    Files: files,
    // Only in parallel mode must each file work without the others.
    Whole: parallel ? '' : 'its files are not isolated',
    Serial: parallel && fixtures,
    Program,
    Args: parallel ? [...args, '--no-parallel'] : args,
  };
}

void list(process.argv.splice(2)).then((listing) => writeFileSync(settings.Request, JSON.stringify(listing)));
