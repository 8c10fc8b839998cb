// Builds DOM nodes. Everything on the page goes through here, and a string always becomes text, never
// markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * Escapes characters that are invisible, or that would reorder a line.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/\r\n|(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (found) => {
    const code = found.charCodeAt(0);
    return found === '\r\n' ? '\n' : code < 0x80 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

/**
 * Makes an element from a name such as "a.mark.small". Children that are falsy are left out.
 * @param {string} name
 * @param {...(Child | Child[])} children
 */
export function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(' ');
  return fill(node, ...children);
}

/**
 * @param {HTMLElement} node
 * @param {...(Child | Child[])} children
 */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat()) {
    if (child) node.append(child instanceof Node ? child : visible(String(child)));
  }
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {Record<string, string>} attributes
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, visible(value));
  return node;
}

/**
 * @param {string} name
 * @param {() => void} act
 * @param {...Child} children
 */
export function button(name, act, ...children) {
  const node = set(el(name, ...children), { type: 'button' });
  node.addEventListener('click', act);
  return node;
}

/**
 * Calls act once, when the node nears the screen.
 * @param {HTMLElement} node
 * @param {() => void} act
 */
export function whenNear(node, act) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    act();
  }, { rootMargin: '800px' });
  observer.observe(node);
}

/**
 * Appends items a batch at a time: as the reader scrolls, or, if `asked` is set, when a button is pressed.
 * `later`, if set, is the size of the second batch.
 * @template T
 * @param {HTMLElement} node
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 */
export function inBatches(node, items, draw, { size = 50, asked = false, later = 0, from = 0 } = {}) {
  const batch = items.slice(from, from + size).map((item) => draw(item));
  node.append(...batch);
  const left = items.length - from - size;
  if (left <= 0) return node;
  const next = () => {
    if (!more.parentNode) return;
    const [focused, last] = [document.activeElement === more, batch[batch.length - 1]];
    more.remove();
    inBatches(node, items, draw, { size: later || (asked ? size * 2 : size), asked, from: from + size });
    if (focused && last.nextElementSibling instanceof HTMLElement) focusOn(last.nextElementSibling);
  };
  const more = button('button.more', next, `${grouped(left)} more`);
  node.append(more);
  if (!asked) whenNear(more, next);
  return node;
}

/** @param {HTMLElement} node */
export function focusOn(node) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

/** @param {number} n */
export const grouped = (n) => (n > 2 ** 53 ? 'more than 2^53' : n.toLocaleString('en-US'));

/** Writes a minimum score as mutant.Percent does: 1 as "100%". @param {number} share */
export const percent = (share) => `${Number((100 * share).toPrecision(10))}%`;

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? '' : 's'}`;
