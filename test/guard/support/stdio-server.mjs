// A careless stdio server. Its arguments choose how it misbehaves.
import { createInterface } from 'node:readline';

const flags = new Set(process.argv.slice(2));
const write = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const said = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});
const cancelled = [];
let baskets = 0;

const TOOLS = {
  about: () => said({ pid: process.pid, env: process.env, cancelled }),
  create_basket: () => said({ basket_id: `b${++baskets}` }),
  add_item: () => said('added'),
  large: ({ bytes }) => said('x'.repeat(bytes)),
  raw: (_, line) => said(line),
  crash: () => process.exit(3),
  async slow({ text, ms }, _, { _meta }) {
    write({
      method: 'notifications/progress',
      params: { progressToken: _meta?.progressToken, progress: 1, message: text },
    });
    await new Promise((resolve) => setTimeout(resolve, ms));
    return said(text);
  },
};

if (flags.has('banner')) process.stdout.write('Starting up…\n{"level":"info"}\n');
createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'notifications/cancelled') cancelled.push(params.requestId);
  if (id === undefined) return;
  if (method === 'server/discover' && flags.has('old')) process.exit(1);
  if (method === 'initialize') {
    if (flags.has('banner'))
      write({ method: 'notifications/message', params: { level: 'info', data: 'early' } });
    write({
      id,
      result: {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'careless', version: '1' },
      },
    });
  } else if (method === 'tools/list')
    write({
      id,
      result: { tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } })) },
    });
  else if (method === 'tools/call')
    write({ id, result: await TOOLS[params.name](params.arguments, line, params) });
  else write({ id, error: { code: -32601, message: 'Method not found' } });
});
