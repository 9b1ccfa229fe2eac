import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { type Binding, type Call, codeOf } from '../flow/frame.js';
import { literalOf, outlineOf, type Value } from '../flow/value.js';
import type { Language } from '../syntax/languages.js';
import { dotted } from '../syntax/node.js';
import { type Finding, judgeHttp } from './findings.js';

const LISTENS: Record<Language, RegExp> = {
  javascript: /^(listen|serve)$/,
  python: /^(run|run_async|run_http_async|run_app|Config|FastMCP|MCPServer|TCPSite|\w*HTTPServer)$/,
  go: /^(ListenAndServe(TLS)?|Listen|Server|Start|Run)$/,
  ruby: /^(run|start|set|bind|HTTPServer|add_tcp_listener)$/,
  csharp: /^(Run|RunAsync|UseUrls|Add|Listen|ListenAnyIP)$/,
};
const HOST_OPTIONS = ['host', 'hostname', 'Host', 'Addr', 'BindAddress'];
const EVERY_ADDRESS = /^(\w+:\/\/)?(0\.0\.0\.0|\[::\]|::)(:|$)|^https?:\/\/[*+]:/;
/** Go reads an address with no host as every address. */
const PORT_ALONE = /^:[\d\0]/;
const OTHER_LISTENER = /metric|health|pprof|prom|callback|debug(?! ?=)/i;
const NODE_SERVER = /(^express|ExpressApp|createServer|^koa)\(\)$|^(this\.)?(app|httpServer|server)$/;

/** Node's `listen(port)` takes every address. */
function omitsHost({ method, receiver, args: [port, second], node, options }: Call): boolean {
  if (method !== 'listen' || !port || !NODE_SERVER.test(receiver.ref ?? '')) return false;
  if (port.fields) return options.has('port') && !options.has('host') && !/fastify/i.test(receiver.ref ?? '');
  const isPort =
    node.args[0]?.kind === 'literal'
      ? /^[1-9]/.test(literalOf(port) ?? '')
      : !/sock|path|pipe|opt|arg/i.test(port.ref ?? '');
  return isPort && (!second || !!second.closure);
}

function isEveryAddress(address: Value | undefined, language: Language): boolean {
  const outline = outlineOf((address?.items?.[0] ?? address)?.pieces ?? []);
  // Nobody is told of a random port.
  if (outline.endsWith(':0')) return false;
  if (language === 'go' && PORT_ALONE.test(outline)) return true;
  return EVERY_ADDRESS.test(outline) || /IPAddress\.(IPv6)?Any$/.test(address?.ref ?? '');
}

function listensEverywhere(call: Call): boolean {
  const { method, args, options, file } = call;
  const isEvery = (address: Value | undefined): boolean => isEveryAddress(address, file.language);
  // The default of a flag, in argparse, Click or Commander.
  if (/^(add_argument|option)$/.test(method) && args.some((arg) => /--host\b/.test(literalOf(arg) ?? '')))
    return isEvery(options.get('default') ?? args[2]);
  if (!LISTENS[file.language].test(method)) return false;
  const addresses = [...args, ...HOST_OPTIONS.map((name) => options.get(name))];
  return addresses.some(isEvery) || method === 'ListenAnyIP' || omitsHost(call);
}

/** Python's `mcp.settings.host = …`. */
function setsEveryAddress({ node, value, file }: Binding): boolean {
  return (
    node.kind === 'assign' &&
    dotted(node.target).endsWith('.settings.host') &&
    isEveryAddress(value, file.language)
  );
}

export const sourceOpenBind: Check<CodeFacts> = {
  id: 'source-open-bind',
  family: 'source',
  title: 'The server listens on all interfaces with no authentication',
  severity: 'high',
  basis: 'should',
  spec: 'https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#security-warning',
  cwe: [306, 1327],
  advisories: ['CVE-2025-49596'],
  risk: 'Anyone on the same network can call every tool.',
  method:
    'Finds a listener on every address, outright or by default, in an MCP server whose files show no means of authentication. Node\'s `listen(port)` and Go\'s `":8080"` count. A proxy or a firewall in front is not seen.',
  fix: 'Listen on 127.0.0.1 unless told otherwise, and require a token on any other address. `guard` adds authentication from outside.',
  judge(facts) {
    const { calls, bindings } = facts.flow;
    const listeners = [...calls.filter(listensEverywhere), ...bindings.filter(setsEveryAddress)];
    const findings = listeners.flatMap((step): Finding[] => {
      const { http, hasEndpoint, authenticates } = facts.servingOf(step.file);
      const code = codeOf(step);
      // The Python SDK takes its host where the server is made, and may be run from elsewhere.
      const isMcp =
        step.file.language === 'python' && /mcp/i.test(code)
          ? http
          : hasEndpoint && !OTHER_LISTENER.test(code.split('\n', 1)[0] ?? '');
      const message =
        'The server listens on every network interface, and its source shows no authentication.';
      return isMcp && !authenticates ? [{ step, about: 'listener', message, once: 'function' }] : [];
    });
    return judgeHttp(facts, findings, 'No listener on all interfaces was seen without authentication.');
  },
};
