import { expect, test } from 'vitest';
import { handleArguments, likelyFlows, roleOf } from './tool-roles.js';

const tool = (name, ...required) => ({
  name,
  inputSchema: {
    type: 'object',
    properties: Object.fromEntries(required.map((key) => [key, { type: 'string' }])),
    required,
  },
});

test.each([
  [tool('createBasket', 'name'), 'creates'],
  [tool('add_note', 'text'), 'creates'],
  [tool('add_item', 'basket_id', 'sku'), 'writes'],
  [tool('get_new_items', 'basketId'), 'reads'],
  [tool('basket-delete', 'id'), 'destroys'],
  [{ ...tool('open_page', 'url'), annotations: { readOnlyHint: true } }, 'reads'],
])('$name %#', (definition, role) => {
  expect(roleOf(definition)).toBe(role);
});

test('keys and page tokens are no handles', () => {
  expect(handleArguments(tool('search', 'api_key', 'pageToken', 'valid', 'cartHandle'))).toEqual([
    { name: 'cartHandle', required: true },
  ]);
});

test('a creator is paired with the tools that share its own noun, not its prefix', () => {
  const tools = [
    tool('acme_create_note', 'text'),
    tool('acme_read_note', 'ref'),
    tool('acme_get_user', 'user_id'),
    tool('acme_create_log'),
  ];
  expect(likelyFlows(tools)[0]).toEqual({ creator: tools[0], users: [tools[1]] });
});
