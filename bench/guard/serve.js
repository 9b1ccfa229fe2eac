// Usage: node serve.js json|sse|stdio TOOLS [PORT [OPTIONS OF THE MIDDLEWARE]]
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { httpHandler, responder } from './server.js';

const [kind, tools, port, options] = process.argv.slice(2);
const respond = responder(Number(tools));

if (kind === 'stdio') {
  createInterface(process.stdin).on('line', (line) => {
    const reply = respond(JSON.parse(line));
    if (reply) process.stdout.write(`${reply}\n`);
  });
} else {
  const handler = httpHandler(respond, kind === 'sse');
  const guard =
    options && (await (await import('../../dist/guard/index.js')).createGuard(JSON.parse(options)));
  // A proxy's connections stay open while the other proxies have their turn.
  createServer({ keepAliveTimeout: 600_000 }, guard ? guard.node(handler) : handler).listen(
    Number(port),
    '127.0.0.1',
  );
  // Exiting by itself lets Node write a profile.
  process.on('SIGTERM', () => process.exit());
}
