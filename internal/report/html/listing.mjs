// A file's text with its sites marked. Only the lines near the screen are drawn.

import { el, fill, focusOn, inBatches, set, whenNear } from './dom.mjs';
import { bodyOf, rankOf } from './model.mjs';
import { mark } from './parts.mjs';
import { at, go } from './route.mjs';

/** @typedef {import('./model.mjs').Site} Site */

const chunkLines = 80;
/** A file of up to this many chunks is drawn at once, so that the browser can search and print it. */
const eagerChunks = 8;

export class Listing {
  /** @type {{site: Site, card: HTMLElement, line: number} | undefined} */
  selected;

  /**
   * @param {import('./model.mjs').SourceFile} file
   * @param {Site[]} sites Those to mark.
   * @param {number} most How many lines to show.
   */
  constructor(file, sites, most = Infinity) {
    this.body = bodyOf(file);
    const { text } = this.body;
    this.sites = file.sites;
    /** Where each line starts, and where one more would. */
    this.starts = [0];
    for (const found of text.matchAll(/\n/g)) this.starts.push(found.index + 1);
    if (!text.endsWith('\n')) this.starts.push(text.length + 1);
    this.lines = Math.min(this.starts.length - 1, most);

    this.kinds = new Uint8Array(text.length);
    let from = 0;
    for (const [, length, kind] of this.body.kinds.matchAll(/(\d+)(\D)/g)) this.kinds.fill(kind.charCodeAt(0), from, (from += Number(length)));

    // Where sites overlap, colour the text for the shortest, or at equal length the worst. The
    // gutter has a mark for each.
    this.owners = new Int32Array(text.length).fill(-1);
    for (const site of sites.toSorted((a, b) => b.to - b.from - (a.to - a.from) || rankOf(b) - rankOf(a))) this.owners.fill(site.index, site.from, site.to);
    this.gutter = Map.groupBy(sites, (site) => this.lineAt(site.from));

    this.chunks = Array.from({ length: Math.ceil(this.lines / chunkLines) }, () => el('div.chunk'));
    this.node = el('div.listing', this.chunks);
    this.node.style.setProperty('--marks', String([...this.gutter.values()].reduce((most, here) => Math.min(4, Math.max(most, here.length)), 1)));
    this.chunks.forEach((chunk, i) => {
      if (this.chunks.length <= eagerChunks || i === 0) return this.draw(i);
      chunk.style.setProperty('--lines', String(Math.min(chunkLines, this.lines - i * chunkLines)));
      whenNear(chunk, () => chunk.firstChild || this.draw(i));
    });
    this.node.addEventListener('click', ({ target }) => {
      const index = target instanceof HTMLElement && target.dataset.site;
      if (index && getSelection()?.isCollapsed !== false) go(at(this.sites[Number(index)]));
    });
  }

  /** @param {number} offset */
  lineAt(offset) {
    let [low, high] = [0, this.starts.length - 2];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      [low, high] = this.starts[middle] <= offset ? [middle, high] : [low, middle - 1];
    }
    return low;
  }

  /** @param {number} chunk */
  draw(chunk) {
    /** @type {import('./dom.mjs').Child[]} */
    const rows = [];
    for (let line = chunk * chunkLines; line < Math.min(this.lines, (chunk + 1) * chunkLines); line++) {
      rows.push(this.row(line), this.selected?.line === line && this.selected.card);
    }
    fill(this.chunks[chunk], rows);
  }

  /** @param {number} line */
  row(line) {
    const { text, numbers } = this.body;
    const { from: first = -1, to: last = -1, index: selected = -1 } = this.selected?.site ?? {};
    const [start, end] = [this.starts[line], this.starts[line + 1] - 1];
    // Do not colour the indentation of a site that spans several lines.
    const inked = start + Math.max(0, text.slice(start, end).search(/\S/));
    const ownerAt = (/** @type {number} */ i) => (i < inked ? -1 : first <= i && i < last ? selected : this.owners[i]);
    const code = el('code');
    for (let from = start, to = start; from < end; from = to) {
      const [kind, owner] = [this.kinds[from], ownerAt(from)];
      while (to < end && this.kinds[to] === kind && ownerAt(to) === owner) to++;
      const marked = owner < 0 ? '' : `.site.${this.sites[owner].status}${owner === selected ? '.on' : ''}`;
      const piece = el(`span.t${String.fromCharCode(kind)}${marked}`, text.slice(from, to));
      if (marked) piece.dataset.site = String(owner);
      code.append(piece);
    }
    const here = this.gutter.get(line);
    const number = set(el('span.number'), { 'data-number': String((numbers ? numbers[line] : line + 1) || '') });
    const node = el(`div.line${first < end + 1 && start < Math.max(last, first + 1) ? '.on' : ''}`, number, here ? inBatches(el('span.marks'), here, mark, { size: 24, asked: true }) : el('span'), code);
    node.dataset.line = String(line);
    return node;
  }

  /**
   * Opens a card below a site, or closes the one that is open. A line that is in sight stays where it is.
   * @param {Site} [site]
   * @param {HTMLElement} [card]
   */
  select(site, card) {
    const sites = [this.selected?.site, site].flatMap((some) => some ?? []);
    const first = sites.length ? this.lineAt(sites[sites.length - 1].from) : 0;
    const row = () => this.node.querySelector(`[data-line="${first}"]`);
    const was = row()?.getBoundingClientRect().top;
    const last = site ? this.lineAt(Math.max(site.from, site.to - 1)) : first;
    this.selected = site && card && { site, card, line: last - first < 10 ? last : first };
    const stale = new Set();
    for (const { from, to } of sites) {
      // Draw the previous chunk too. Otherwise its placeholder's height would change
      // later, and shift the site.
      for (let i = Math.max(0, Math.floor(this.lineAt(from) / chunkLines - 0.5)); i <= this.lineAt(to) / chunkLines; i++) stale.add(i);
    }
    stale.forEach((i) => this.draw(i));
    const anchor = row();
    if (!(anchor instanceof HTMLElement) || !sites.length) return;
    const { top } = anchor.getBoundingClientRect();
    const height = card ? card.getBoundingClientRect().bottom - top : 0;
    const stays = was !== undefined && was > 110 && was + height < innerHeight;
    scrollBy(0, top - (stays ? was : Math.max(140, Math.min(innerHeight / 3, innerHeight - height - 24))));
    focusOn(card ?? anchor);
  }
}
