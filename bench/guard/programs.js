import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from 'shell-quote';
import { folderOf } from '../releases/install.js';
import { CORE } from './processes.js';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const SERVE = fileURLToPath(new URL('serve.js', import.meta.url));
const BARE_PROXY = fileURLToPath(new URL('bare-proxy.js', import.meta.url));

const TRAEFIK = { registry: 'conda-forge', packages: ['traefik=3.7'] };
const MCP_PROXY = { registry: 'npm', packages: ['mcp-proxy@6.11.8'] };
const SUPERGATEWAY = { registry: 'npm', packages: ['supergateway@4.0.0'] };

export function serverCommand(kind, { tools }, ...rest) {
  return [process.execPath, SERVE, kind, tools, ...rest].map(String);
}

/** A child would inherit its proxy's core. */
function childCommand(cell) {
  return ['taskset', '-c', CORE.rest, ...serverCommand('stdio', cell)];
}

function written(folder, name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

/** Every control is on, as by default. Only the rate limit is raised. */
function guardOptions({ cell, url, issuer, redisPort }) {
  return {
    publicUrl: url,
    auth: { issuer: issuer.url },
    handles: {
      basket: {
        created: [{ tool: 'create_basket', field: 'basket_id' }],
        used: [{ tool: 'add_item', argument: 'basket_id' }],
      },
    },
    limits: { callsPerMinute: 1e9 },
    log: { file: 'decisions.log' },
    store: cell.store === 'redis' ? `redis://127.0.0.1:${redisPort}` : cell.store,
  };
}

function withNodeFlags([node, ...args], { nodeFlags }) {
  return [node, ...nodeFlags, ...args];
}

/**
 * `command` gives what to run in `folder`, so that it serves `port` in front of the cell's server.
 * `release` is installed first. The peers check nothing, and write no log.
 */
export const PROGRAMS = {
  guard: {
    command(place) {
      const { cell, folder, port, upstreamPort } = place;
      const upstream =
        cell.upstream === 'stdio'
          ? { command: childCommand(cell) }
          : { url: `http://127.0.0.1:${upstreamPort}/mcp` };
      const file = written(
        folder,
        'bulwark.yaml',
        JSON.stringify({ listen: port, upstream, ...guardOptions(place) }),
      );
      return withNodeFlags([process.execPath, CLI, 'guard', '--config', file], place);
    },
  },
  middleware: {
    command: (place) =>
      withNodeFlags(
        serverCommand('json', place.cell, place.port, JSON.stringify(guardOptions(place))),
        place,
      ),
  },
  wrap: {
    speaksStdio: true,
    command: (place) =>
      withNodeFlags(
        [
          process.execPath,
          CLI,
          'wrap',
          '--name',
          'bench',
          '--lock',
          'bulwark.lock.json',
          '--',
          ...childCommand(place.cell),
        ],
        place,
      ),
  },
  /** No proxy at all. */
  server: { command: ({ cell, port }) => serverCommand(cell.upstream, cell, port) },
  'bare-node': {
    command: ({ port, upstreamPort }) => [process.execPath, BARE_PROXY, port, upstreamPort].map(String),
  },
  traefik: {
    release: TRAEFIK,
    command({ folder, port, upstreamPort }) {
      const http = {
        routers: { mcp: { rule: 'PathPrefix(`/`)', service: 'mcp' } },
        services: { mcp: { loadBalancer: { servers: [{ url: `http://127.0.0.1:${upstreamPort}` }] } } },
      };
      return [
        join(folderOf(TRAEFIK), 'bin/traefik'),
        `--entrypoints.web.address=127.0.0.1:${port}`,
        `--providers.file.filename=${written(folder, 'routes.yaml', JSON.stringify({ http }))}`,
        '--global.checknewversion=false',
        '--global.sendanonymoususage=false',
      ];
    },
  },
  nginx: {
    needs: 'nginx',
    command({ folder, port, upstreamPort }) {
      const config = `daemon off; master_process off; pid nginx.pid; events {}
        http {
          access_log off;
          keepalive_requests 1000000000;
          upstream mcp { server 127.0.0.1:${upstreamPort}; keepalive 64; keepalive_requests 1000000000; }
          server {
            listen 127.0.0.1:${port};
            location / { proxy_pass http://mcp; proxy_http_version 1.1; proxy_set_header Connection ""; }
          }
        }`;
      return ['nginx', '-e', 'stderr', '-p', `${folder}/`, '-c', written(folder, 'nginx.conf', config)];
    },
  },
  caddy: {
    needs: 'caddy',
    command({ folder, port, upstreamPort }) {
      const config = `{\n admin off\n}\nhttp://:${port} {\n bind 127.0.0.1\n reverse_proxy 127.0.0.1:${upstreamPort}\n}\n`;
      return ['caddy', 'run', '--config', written(folder, 'Caddyfile', config)];
    },
  },
  'mcp-proxy': {
    release: MCP_PROXY,
    command: ({ cell, port }) => [
      join(folderOf(MCP_PROXY), 'node_modules/.bin/mcp-proxy'),
      ...['--host', '127.0.0.1', '--port', String(port), '--no-eventStore', '--', ...childCommand(cell)],
    ],
  },
  supergateway: {
    release: SUPERGATEWAY,
    command: ({ cell, port }) => [
      join(folderOf(SUPERGATEWAY), 'node_modules/.bin/supergateway'),
      ...['--stdio', quote(childCommand(cell)), '--outputTransport', 'streamableHttp', '--stateful'],
      ...['--port', String(port), '--logLevel', 'none'],
    ],
  },
};
