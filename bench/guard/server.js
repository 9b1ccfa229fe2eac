// The server behind every proxy. It does as little as it can, so that the proxy is what limits a run.
import { randomUUID } from 'node:crypto';

const LINE =
  'The "orders" table of the café has 1204 rows, and none of them changed since the last export.\n';
const INFO = { capabilities: { tools: {} }, serverInfo: { name: 'bench', version: '1.0.0' } };

/** Text as tools return it, with quotes, line breaks and a letter outside ASCII. `bytes` is its size in JSON. */
export function filler(bytes) {
  const lines = bytes / (Buffer.byteLength(JSON.stringify(LINE)) - 2);
  return LINE.repeat(Math.ceil(lines)).slice(0, lines * LINE.length);
}

function tool(name, description, properties) {
  const all = {
    marker: { type: 'string', maxLength: 20, description: 'Comes back in the result.' },
    ...properties,
  };
  const inputSchema = {
    type: 'object',
    properties: all,
    required: Object.keys(all),
    additionalProperties: false,
  };
  return { name, description, inputSchema };
}

export const TOOLS = [
  tool('read', 'Returns text of a given size.', { bytes: { type: 'integer', minimum: 0 } }),
  tool('write', 'Takes text and returns its length.', { text: { type: 'string' } }),
  tool('create_basket', 'Starts an empty basket.', {}),
  tool('add_item', 'Adds an item to a basket.', { basket_id: { type: 'string' } }),
];

export function toolsOf(count) {
  const reports = Array.from({ length: count - TOOLS.length }, (_, index) =>
    tool(`report_${index}`, `Lists the rows of report ${index}, newest first, with their totals by month.`, {
      since: { type: 'string', format: 'date', description: 'The first day to include.' },
      order: { enum: ['ascending', 'descending'], description: 'How to sort the rows.' },
    }),
  );
  return [...TOOLS, ...reports];
}

/** Gives what answers a message with its response, as JSON, or with nothing if it needs none. */
export function responder(toolCount) {
  const listing = `"tools":${JSON.stringify(toolsOf(toolCount))}`;
  const escaped = new Map();
  const text = (marker, json) => `"content":[{"type":"text","text":"${marker}:${json}"}]`;
  const calls = {
    read({ marker, bytes }) {
      if (!escaped.has(bytes)) escaped.set(bytes, JSON.stringify(filler(bytes)).slice(1, -1));
      return text(marker, escaped.get(bytes));
    },
    write: (args) => text(args.marker, args.text.length),
    create_basket: ({ marker }) =>
      `${text(marker, 'created')},"structuredContent":{"basket_id":"${randomUUID()}"}`,
    add_item: ({ marker }) => text(marker, 'added'),
  };
  const methods = {
    initialize: ({ protocolVersion }) => JSON.stringify({ protocolVersion, ...INFO }).slice(1, -1),
    'tools/list': () => listing,
    'tools/call': ({ name, arguments: args }) => calls[name](args),
  };
  return ({ id, method, params }) => {
    if (id === undefined) return undefined;
    const outcome = methods[method]
      ? `"result":{${methods[method](params)}}`
      : '"error":{"code":-32601,"message":"Method not found"}';
    return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`;
  };
}

/** A handler for `node:http`. Its event streams send their head first, as those of the official SDKs do. */
export function httpHandler(respond, streams) {
  return (request, response) => {
    if (request.method !== 'POST') return response.writeHead(request.method === 'DELETE' ? 204 : 405).end();
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => {
      const message = JSON.parse(Buffer.concat(chunks));
      const reply = respond(message);
      if (message.method === 'initialize') response.setHeader('mcp-session-id', randomUUID());
      if (!reply) return response.writeHead(202, { 'content-length': 0 }).end();
      response.setHeader('content-type', streams ? 'text/event-stream' : 'application/json');
      if (!streams) return response.end(reply);
      response.flushHeaders();
      setImmediate(() => response.end(`event: message\ndata: ${reply}\n\n`));
    });
  };
}
