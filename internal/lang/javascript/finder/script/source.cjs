// Decodes a file into the UTF-16 text that the parser counts offsets in, and maps those offsets back to bytes.
"use strict";

const { isUtf8 } = require("node:buffer");
const { markupOf, only, scriptsOf } = require("./component.cjs");

// A byte that is not UTF-8 becomes a lone surrogate, which no valid file decodes to.
const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff])/u;

class Source {
  /** @param {string} path @param {Buffer} bytes */
  constructor(path, bytes) {
    this.bytes = bytes;
    this.mark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
    this.whole = decode(bytes.subarray(this.mark));
    /** This is set only for a Vue or Svelte component. Its text then has spaces in place of the markup. */
    this.scripts = scriptsOf(path, this.whole);
    this.text = this.scripts ? only(this.whole, this.scripts) : this.whole;
    this.markup = this.scripts ? JSON.stringify(markupOf(this.whole, this.scripts)) : "";
    /** @type {Uint32Array | undefined} */
    this.offsets = undefined;
  }

  /** Returns the byte offset of a place in the text. @param {number} at */
  onDisk(at) {
    this.offsets ??= offsetsOf(this.whole);
    return this.mark + this.offsets[at];
  }

  /** Returns a line and a column in bytes, both from 1. @param {number} at */
  position(at) {
    const lines = this.text.slice(0, at).split("\n");
    const start = lines.length > 1 ? this.onDisk(at - lines[lines.length - 1].length) : 0;
    return { line: lines.length, col: this.onDisk(at) - start + 1 };
  }
}

/** @param {Buffer} bytes */
function decode(bytes) {
  if (isUtf8(bytes)) return bytes.toString();
  let text = "";
  for (let at = 0; at < bytes.length;) {
    const size = [1, 2, 3, 4].find((n) => isUtf8(bytes.subarray(at, at + n)));
    text += size ? bytes.toString("utf8", at, at + size) : String.fromCharCode(ESCAPE + bytes[at]);
    at += size ?? 1;
  }
  return text;
}

/** @param {string} text */
function offsetsOf(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let at = 0, offset = 0; at < text.length;) {
    const code = text.codePointAt(at) ?? 0;
    const escaped = code >= ESCAPE + 0x80 && code <= ESCAPE + 0xff;
    offset += code < 0x80 || escaped ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    at += code < 0x10000 ? 1 : 2;
    offsets[at] = offset;
  }
  return offsets;
}

/**
 * Returns code as UTF-8, with escaped bytes restored. Each byte is one character of the result, so that JSON can
 * carry it.
 * @param {string} text
 */
function encode(text) {
  return text
    .split(ESCAPED)
    .map((part, i) => (i % 2 ? String.fromCharCode(part.charCodeAt(0) - ESCAPE) : Buffer.from(part).toString("latin1")))
    .join("");
}

module.exports = { Source, encode };
