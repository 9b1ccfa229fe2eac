import { filler, TOOLS, toolsOf } from './server.js';

/** Each request has a number of its own here, which its reply has to repeat. */
export const MARKER = '@marker@';
/** What each user's own handle replaces. */
export const HANDLE = '@handle@';

const KB = 1000;
const MB = 1000 * KB;

function call(name, args, answer) {
  return {
    method: 'tools/call',
    params: { name, arguments: { marker: MARKER, ...args } },
    expected: `"text":${JSON.stringify(`${MARKER}:${answer}`)}`,
  };
}

/** 120 bytes of text make a reply of about 200. */
const read = (bytes = 120) => call('read', { bytes }, filler(bytes));
const write = (bytes) => call('write', { text: filler(bytes) }, filler(bytes).length);
const useHandle = call('add_item', { basket_id: HANDLE }, 'added');
export const MINT = call('create_basket', {}, 'created');

const USUAL = {
  programs: ['guard', 'traefik'],
  upstream: 'json',
  era: 'legacy',
  tools: TOOLS.length,
  users: 1,
  connections: 32,
  ...read(),
};
const STDIO = { upstream: 'stdio', programs: ['guard', 'mcp-proxy'] };
const USING = { ...useHandle, users: 100, holdsHandle: true };
/** Enough users that none reaches the quota of grants. */
const MINTING = { ...MINT, users: 100 };

/** What each cell changes of the usual. The first program is ours, and the second its yardstick. */
const CHANGES = {
  http: { programs: ['guard', 'traefik', 'nginx', 'caddy', 'bare-node'] },
  stdio: { ...STDIO, programs: ['guard', 'mcp-proxy', 'supergateway'] },
  'one-connection': { connections: 1, programs: ['guard', 'traefik', 'server'] },
  modern: { era: 'modern' },
  'stdio-modern': { ...STDIO, era: 'modern' },
  sse: { upstream: 'sse' },
  'reply-50kb': read(50 * KB),
  'reply-4mb': { ...read(4 * MB), connections: 4 },
  'sse-50kb': { ...read(50 * KB), upstream: 'sse' },
  'stdio-50kb': { ...STDIO, ...read(50 * KB) },
  'request-50kb': write(50 * KB),
  'request-4mb': { ...write(4 * MB), connections: 4 },
  'users-5000': { users: 5000 },
  'listing-200': { method: 'tools/list', params: {}, tools: 200, expected: JSON.stringify(toolsOf(200)) },
  churn: { users: 100, churn: true },
  'use-handle': USING,
  'use-handle-memory': { ...USING, store: 'memory' },
  'use-handle-redis': { ...USING, store: 'redis' },
  mint: MINTING,
  'mint-memory': { ...MINTING, store: 'memory' },
  'mint-redis': { ...MINTING, store: 'redis' },
  middleware: { programs: ['middleware', 'traefik', 'server'] },
  wrap: { programs: ['wrap', 'traefik'] },
};

export const CELLS = Object.entries(CHANGES).map(([name, changes]) => ({ name, ...USUAL, ...changes }));
export const HEADLINE = ['http', 'stdio'];
