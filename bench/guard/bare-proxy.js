// The least that a proxy on the guard's two HTTP libraries can do. It shows how much of a call is theirs.
// Usage: node bare-proxy.js PORT UPSTREAM_PORT
import { createServer } from 'node:http';
import { Pool } from 'undici';

const [port, upstreamPort] = process.argv.slice(2).map(Number);
const pool = new Pool(`http://127.0.0.1:${upstreamPort}`, { headersTimeout: 0, bodyTimeout: 0 });

function forward({ method, url: path, rawHeaders: headers }, body, response) {
  const chunks = [];
  pool.dispatch(
    { method, path, headers, body },
    {
      onRequestStart() {},
      onResponseStart: (_, status, replyHeaders) => response.writeHead(status, replyHeaders),
      onResponseData: (_, chunk) => chunks.push(chunk),
      onResponseEnd: () => response.end(Buffer.concat(chunks)),
      onResponseError: () => response.destroy(),
    },
  );
}

createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => forward(request, Buffer.concat(chunks), response));
}).listen(port, '127.0.0.1');
