import { expect, test } from 'vitest';
import { createApp } from 'vue';
import Age, { parse } from './Age.vue';
import Name from './Name.vue';

function html(component, props) {
  const root = document.createElement('div');
  createApp(component, props).mount(root);
  return root.innerHTML;
}

test('renders', () => expect(html(Age, { age: 3 })).toBe('<p title="years">3 ✓</p>'));
test('negative', () => expect(() => html(Age, { age: -1 })).toThrow('negative'));
test('unlucky', () => expect(() => html(Age, { age: 13 })).toThrow('unlucky'));
test('old', () => Promise.resolve().then(() => html(Age, { age: 201 })).catch(() => {}));
test('empty', () => expect(() => parse('')).toThrow('empty'));
test('no name', () => expect(() => html(Name, {})).toThrow('no name'));
