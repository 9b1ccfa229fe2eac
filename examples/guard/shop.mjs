// What the middleware examples share: a shop that trusts any basket id, and the guard's settings for it.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';

const baskets = new Map();
const reply = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

/** Takes an `McpServer` of either SDK. */
export function addTools(server) {
  server.registerTool('create_basket', {}, () => {
    const id = randomUUID();
    baskets.set(id, []);
    return reply({ basket_id: id });
  });
  const inputSchema = z.object({ basket_id: z.string(), item: z.string() });
  server.registerTool('add_item', { inputSchema }, ({ basket_id, item }) => {
    baskets.get(basket_id).push(item);
    return reply({ items: baskets.get(basket_id) });
  });
  return server;
}

export const settings = {
  auth: {
    apiKeys: [
      { name: 'alice', key: { env: 'ALICE_KEY' } },
      { name: 'bob', key: { env: 'BOB_KEY' } },
    ],
  },
  handles: {
    basket: {
      created: [{ tool: 'create_basket', field: 'basket_id' }],
      used: [{ tool: 'add_item', argument: 'basket_id' }],
    },
  },
  // The baskets are in memory, so their grants may be too.
  store: 'memory',
};

export function listen(server) {
  server.listen(Number(process.env.PORT ?? 8080), '127.0.0.1', () =>
    console.log(`http://127.0.0.1:${server.address().port}/mcp`),
  );
}
