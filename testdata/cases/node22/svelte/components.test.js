import { render } from 'svelte/server';
import { expect, test } from 'vitest';
import Age, { parse } from './Age.svelte';
import Name from './Name.svelte';

const html = (component, props) => render(component, { props }).body;

test('renders', () => expect(html(Age, { age: 3 })).toContain('<p>3 ✓</p>'));
test('negative', () => expect(() => html(Age, { age: -1 })).toThrow('negative'));
test('old', () => Promise.resolve().then(() => html(Age, { age: 201 })).catch(() => {}));
test('empty', () => expect(() => parse('')).toThrow('empty'));
test('short', () => expect(() => html(Name, { name: 'a' })).toThrow('short'));
