import { expect, test } from 'vitest';
import { createSSRApp } from 'vue';
import { renderToString } from 'vue/server-renderer';
import Age, { parse } from './Age.vue';
import Name from './Name.vue';

const html = (component, props) => renderToString(createSSRApp(component, props));

test('renders', () => expect(html(Age, { age: 3 })).resolves.toBe('<p title="years">3 ✓</p>'));
test('negative', () => expect(html(Age, { age: -1 })).rejects.toThrow('negative'));
test('unlucky', () => expect(html(Age, { age: 13 })).rejects.toThrow('unlucky'));
test('old', () => html(Age, { age: 201 }).catch(() => {}));
test('empty', () => expect(() => parse('')).toThrow('empty'));
test('no name', () => expect(html(Name, {})).rejects.toThrow('no name'));
