// Sends paths that lead into the user's tree to the same place in the mirror.
// Installed packages stay where they are, so one that finds the project from its own
// location, as module-alias and app-root-path do, would load code that has no mutant.
'use strict';

const fs = require('node:fs');
const Module = require('node:module');
const { isAbsolute, normalize, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');
const { intercept } = require('./intercept.cjs');
const settings = require('./settings.cjs');

const ONE_PATH = `access appendFile chmod chown createReadStream createWriteStream exists lchown lstat lutimes mkdir mkdtemp open openAsBlob
  opendir readFile readdir readlink realpath rm rmdir stat statfs truncate unlink utimes watch watchFile unwatchFile writeFile`.split(/\s+/);
const TWO_PATHS = ['copyFile', 'cp', 'link', 'rename', 'symlink'];

/** @type {(folder: string, path: string) => boolean} */
const within = (folder, path) => path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep);

/**
 * Returns the path that an argument of node:fs names, or '' for a descriptor.
 * @param {unknown} given
 */
function pathOf(given) {
  if (typeof given === 'string') return given;
  if (typeof given === 'number') return '';
  if (Buffer.isBuffer(given)) return given.toString();
  try {
    return fileURLToPath(/** @type {URL} */ (given));
  } catch {
    return '';
  }
}

/**
 * Returns the mirror's counterpart of a path, or else what it was given.
 * @template T
 * @param {T} given
 * @returns {T | string}
 */
function inMirror(given) {
  const written = pathOf(given);
  if (!written.startsWith(settings.Tree)) return given;
  const path = normalize(written);
  const rest = path.slice(settings.Tree.length);
  if (!within(settings.Tree, path) || within(settings.Scratch, path) || rest.split(sep).includes('node_modules')) return given;
  return settings.Mirror + rest;
}

function install() {
  for (const [names, count] of /** @type {const} */ ([[ONE_PATH, 1], [TWO_PATHS, 2]])) {
    /** @type {Parameters<typeof intercept>[2]} */
    const redirected = (args, proceed) => proceed(args.map((arg, i) => (i < count ? inMirror(arg) : arg)));
    for (const name of names) {
      intercept(fs, name, redirected);
      intercept(fs, `${name}Sync`, redirected);
      intercept(fs.promises, name, redirected);
    }
  }
  // Loaders identify a module by its real path. A link in the user's node_modules may lead back into the tree.
  intercept(fs.realpathSync, 'native', ([path, ...rest], proceed) => inMirror(proceed([inMirror(path), ...rest])));
  intercept(fs, 'realpathSync', (args, proceed) => inMirror(proceed(args)));
  intercept(fs.promises, 'realpath', (args, proceed) => proceed(args).then(inMirror));
  // require() tests for a file without node:fs, and build output may exist only in the mirror.
  intercept(Module, '_findPath', ([request, folders, ...rest], proceed) => {
    const path = request.startsWith('..') && isAbsolute(folders?.[0] ?? '') ? resolve(folders[0], request) : request;
    return proceed([inMirror(path) === path ? request : inMirror(path), folders?.map(inMirror), ...rest]);
  });
  intercept(process, 'chdir', ([folder], proceed) => proceed([inMirror(folder)]));
  try {
    const folder = process.cwd();
    if (inMirror(folder) !== folder) process.chdir(folder);
  } catch {
    // A test may start a process in a folder that is gone, and a worker cannot change folder.
  }
}

module.exports = { inMirror, install, pathOf, within };
