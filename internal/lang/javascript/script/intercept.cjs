// Wraps functions of Node's.
'use strict';

const { apply, set } = Reflect;

/**
 * Replaces a method, if this Node has it. A proxy keeps its name and properties.
 * @param {any} owner
 * @param {string} name
 * @param {(args: any[], proceed: (args: any[]) => any, self: any) => any} around
 */
function intercept(owner, name, around) {
  if (typeof owner[name] !== 'function') return;
  set(owner, name, new Proxy(owner[name], { apply: (real, self, args) => around(args, (given) => apply(real, self, given), self) }));
}

module.exports = { intercept };
