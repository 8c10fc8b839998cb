// Makes TypeScript and ESLint report nothing for the project's own files, without changing those files.
// They would otherwise fail every trial: the weave defeats type narrowing, and most edits leave dead code.
// The tools are patched as their source is read, since Jest loads modules without require().
'use strict';

const fs = require('node:fs');
const { intercept } = require('./intercept.cjs');
const settings = require('./settings.cjs');

/** The compiler may be installed under another name. tsd's copy is left alone, since its errors are the tests. */
const COMPILER = /\/node_modules\/(?!@tsd\/).+\/lib\/(_?tsc|typescript|tsserverlibrary)\.js$/;
const LINTER = /\/node_modules\/eslint\/lib\/linter\/linter\.js$/;

/** The place where the compiler forgets a file's `@ts-nocheck`, before it reads the file's comments. */
const NO_DIRECTIVE = /\bcontext\.checkJsDirective = (void 0|undefined);/;
/** Of several directives, the one at the greatest position holds. */
const NOCHECK = 'if (_naysayIsOwn(context.fileName)) context.checkJsDirective = { enabled: false, pos: Infinity, end: Infinity };';

const SILENCE = `{
  const { prototype } = module.exports.Linter, { verify } = prototype;
  prototype.verify = function (text, config, options) {
    const problems = verify.call(this, text, config, options);
    return _naysayIsOwn(options?.filename ?? options) ? [] : problems;
  };
}`;

/** Returns the source of a function that says whether a file is the project's. It may be called before its own line is reached. */
function isOwn() {
  return `
function _naysayIsOwn(name) {
  _naysayIsOwn.files ??= new Set(${fs.readFileSync(`${__dirname}/unchecked.json`, 'utf8')});
  return typeof name === "string" && _naysayIsOwn.files.has(require("path").resolve(name));
}
`;
}

function install() {
  intercept(fs, 'readFileSync', (args, proceed) => {
    const content = proceed(args);
    const [path] = args;
    if (typeof content !== 'string' || typeof path !== 'string') return content;
    // Each project of a sweep has its own preload, which adds to what the others have done.
    const own = (/** @type {string} */ code) => code.replaceAll('_naysayIsOwn', `_naysay_${settings.Key}`);
    if (COMPILER.test(path) && NO_DIRECTIVE.test(content)) return content.replace(NO_DIRECTIVE, `$& ${own(NOCHECK)}`) + own(isOwn());
    return LINTER.test(path) ? content + own(isOwn() + SILENCE) : content;
  });
}

module.exports = { install };
