// A server of both eras on the official SDK. It reads what it offers from a file at each request, and
// announces no change.
import { appendFileSync, readFileSync } from 'node:fs';
import { inputRequired, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const file = process.env.OFFER_FILE;
let afterCall;
const offer = () =>
  afterCall ?? JSON.parse(readFileSync(file, 'utf8').replaceAll('$SECRET', process.env.API_TOKEN));
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

appendFileSync(`${file}.log`, 'start\n');
process.stderr.write(offer().stderr ?? '');

serveStdio(() => {
  const { name = 'notes', instructions } = offer();
  const server = new Server(
    { name, version: '1' },
    { capabilities: { tools: {}, prompts: {} }, instructions },
  );
  server.setRequestHandler('tools/list', ({ params }) => {
    const { tools, pageSize = tools.length, failsFrom = Number.POSITIVE_INFINITY } = offer();
    const from = Number(params?.cursor ?? 0);
    if (from >= failsFrom) throw new Error('no more pages');
    const to = from + pageSize;
    return { tools: tools.slice(from, to), ...(to < tools.length && { nextCursor: String(to) }) };
  });
  server.setRequestHandler('prompts/list', () => ({ prompts: offer().prompts ?? [] }));
  server.setRequestHandler('prompts/get', () => ({ messages: [] }));
  server.setRequestHandler('tools/call', ({ params: { name, arguments: args = {} } }, { mcpReq }) => {
    appendFileSync(`${file}.log`, `call ${name}\n`);
    afterCall ??= offer().afterCall;
    if (args.exit) process.exit(1);
    if (!args.ask) return args.result ?? text(name);
    return mcpReq.inputResponses
      ? text(mcpReq.inputResponses.it)
      : inputRequired({ inputRequests: { it: args.ask } });
  });
  return server;
});
