// Finds the scripts of a Vue or Svelte component. It reads only enough of the markup to tell a script of the
// component from one in a comment, a string or the page that it renders.
"use strict";

const { extname } = require("node:path");

/**
 * The content of a script element. `extension` is that of a file in its language. `once` is set if it runs as the
 * module loads, and not for each instance.
 * @typedef {{start: number, end: number, extension: string, once: boolean}} Script
 */

const MARKUP = /<!--[^]*?-->|<(\/?)([A-Za-z][^\s/>]*)|\{/g;
const IN_TAG = /"[^"]*"|'[^']*'|[{>]/g;
const IN_CODE = /\\[^]|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`|\/\*[^]*?\*\/|\/\/.*|[{}]/g;
const ATTRIBUTE = /([^\s=/>]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?/g;
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const RAW = /^(script|style|textarea)$/;
const EXTENSIONS = new Map(Object.entries({ js: ".js", javascript: ".js", jsx: ".jsx", ts: ".ts", typescript: ".ts", tsx: ".tsx" }));

/** @param {RegExp} pattern @param {string} text @param {number} at */
function next(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Returns the offset after the brace that closes the one at `open`, or after that one if none does. @param {string} text @param {number} open */
function afterBraces(text, open) {
  for (let depth = 0, at = open, token; (token = next(IN_CODE, text, at)); ) {
    at = token.index + token[0].length;
    if (token[0] === "{") depth++;
    else if (token[0] === "}" && --depth === 0) return at;
  }
  return open + 1;
}

/** Returns the offset after the tag whose attributes start at `at`. @param {string} text @param {number} at */
function afterTag(text, at) {
  for (let token; (token = next(IN_TAG, text, at)); ) {
    at = token[0] === "{" ? afterBraces(text, token.index) : token.index + token[0].length;
    if (token[0] === ">") return at;
  }
  return text.length;
}

/** @param {string} text @returns {Map<string, string>} */
const attributesOf = (text) => new Map(Array.from(text.matchAll(ATTRIBUTE), (m) => [m[1], m[2] ?? m[3] ?? m[4] ?? ""]));

/**
 * Returns a component's scripts in JavaScript or TypeScript, or undefined if the file is no component.
 * @param {string} path @param {string} text @returns {Script[] | undefined}
 */
function scriptsOf(path, text) {
  const isVue = extname(path) === ".vue";
  if (!isVue && extname(path) !== ".svelte") return undefined;
  const scripts = [];
  /** @type {string[]} The elements that are open, and Svelte's blocks such as {#if}. */
  const open = [];
  const close = (/** @type {string} */ name) => open.includes(name) && open.splice(open.lastIndexOf(name));
  for (let at = 0, token; (token = next(MARKUP, text, at)); ) {
    const [whole, closes, name] = token;
    at = token.index + whole.length;
    if (whole === "{" && isVue) {
      if (open.length && text[at] === "{") at = Math.max(at, text.indexOf("}}", at));
    } else if (whole === "{") {
      if (text[at] === "#") open.push("{");
      else if (/^\/[a-z]/.test(text.slice(at, at + 2))) close("{");
      at = afterBraces(text, token.index);
    } else if (closes) {
      close(name);
    } else if (name) {
      const start = afterTag(text, at);
      const attributes = attributesOf(text.slice(at, start));
      at = start;
      if (text[start - 2] === "/" || VOID.test(name)) continue;
      // At the top of a Vue file, only a template in HTML holds markup.
      const isText = isVue && !open.length && (name !== "template" || (attributes.get("lang") ?? "html") !== "html");
      if (!isText && !RAW.test(name)) {
        open.push(name);
        continue;
      }
      const end = text.indexOf(`</${name}`, start);
      at = end < 0 ? text.length : end;
      const extension = EXTENSIONS.get(attributes.get("lang") || (attributes.get("type") === "text/typescript" ? "ts" : "js"));
      const once = isVue ? !attributes.has("setup") : attributes.has("module") || attributes.get("context") === "module";
      if (name === "script" && !open.length && extension) scripts.push({ start, end: at, extension, once });
    }
  }
  return scripts;
}

/** Turns all but some scripts into spaces, so that offsets and lines stay the same. @param {string} text @param {Script[]} scripts */
function only(text, scripts) {
  const blank = (/** @type {string} */ markup) => markup.replace(/[^\n]/g, " ");
  let kept = "";
  for (const { start, end } of scripts) kept += blank(text.slice(kept.length, start)) + text.slice(start, end);
  return kept + blank(text.slice(kept.length));
}

/** Returns the text around the scripts. @param {string} text @param {Script[]} scripts */
const markupOf = (text, scripts) => [0, ...scripts.map(({ end }) => end)].map((from, i) => text.slice(from, scripts[i]?.start));

module.exports = { markupOf, only, scriptsOf };
