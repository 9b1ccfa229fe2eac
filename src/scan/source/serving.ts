import { dirname } from 'node:path';
import { isBeside } from './flow/definitions.js';
import type { Flow } from './flow/project.js';
import type { SourceFile } from './syntax/parse.js';

/** How the server that a file belongs to is reached. */
export interface Serving {
  /** It serves MCP over HTTP. */
  http: boolean;
  /** It has one user, the person who started it. */
  stdioOnly: boolean;
  /** It has a way to refuse strangers, if only as an option. */
  authenticates: boolean;
  /** It tells its users apart, where a static key would make them all one. */
  hasUsers: boolean;
}

const HTTP =
  /(StreamableHTTP|SSE)Server|StreamableHTTP(Transport|Handler|SessionManager)|NewSSEHandler|createMcp(Express|Hono|Fastify)?(App|Handler)|MapMcp|WithHttpTransport|RackTransport|rack_middleware|(streamable_http|sse|\.http)_app|run_(sse|streamable_http|http)_async|FastApiMCP|["'](streamable[-_]http|httpStream)["']|transport ?= ?["'](sse|http)["']|run\(["'](sse|http)["']|mcp[-_]session[-_]id|\.(post|all|route|HandleFunc|MapPost)\(["']\/mcp/i;
const STDIO =
  /Stdio(Server)?Transport|stdio_server|ServeStdio|NewStdioServer|transport ?= ?["']stdio["']|\b(mcp|server|app)\.run\((["']stdio["'])?\)/i;
/** The SDKs' and the web frameworks' own means. */
const AUTHENTICATION =
  /requireBearer|mcpAuthRouter|withMcpAuth|token_?verifier|AuthSettings|auth_?(server_)?provider ?=[^=]|(FastMCP|MCPServer)\([^;]{0,400}\bauth ?=|RequireAuthorization|AddAuthentication|\[Authorize|auth\w{0,12}_?middleware|authInfo|get_access_token\b(?!\(self)|ClaimsPrincipal|TokenInfoFromContext|Rack::Auth|authenticated_rack/i;
/** Home-made means. Clients of other services have these words too, so they count only where requests come in. */
const REFUSAL =
  /\b401\b|unauthori[sz]ed|authenticat|(require|check|verify|with|validate)_?(auth|api_?key|token|jwt)|bearer_?auth|passport/i;
const TAKES_REQUESTS =
  /\b(req|request), ?(res|reply|call_next)\b|\bres: |ResponseWriter|HttpContext|call_next|scope, receive|call\(env\)|starlette|fastapi|express|gin\.Context/;

const USERS =
  /requireBearer|authInfo|jwt|jwks|oauth|introspect|req\.(user|auth)\b|token_?(verifier|info)|get_access_token|Claims|\[Authorize/i;

export function servesHttp(file: SourceFile): boolean {
  return HTTP.test(file.code);
}

/** Judges each file by the files that run with it, so that the servers of one repository stay apart. */
export function servingIn(files: readonly SourceFile[], uses: Flow['uses']): (file: SourceFile) => Serving {
  const users = new Map<SourceFile, SourceFile[]>();
  for (const [user, used] of uses)
    for (const file of used) users.set(file, [...(users.get(file) ?? []), user]);
  const cached = <T>(compute: (file: SourceFile) => T): ((file: SourceFile) => T) => {
    const known = new Map<SourceFile, T>();
    return (file) => known.get(file) ?? (known.set(file, compute(file)).get(file) as T);
  };
  const marksOf = cached((file) => ({
    http: servesHttp(file),
    stdio: STDIO.test(file.code),
    users: USERS.test(file.code),
    authenticates:
      AUTHENTICATION.test(file.code) ||
      (REFUSAL.test(file.code) && (servesHttp(file) || TAKES_REQUESTS.test(file.code))),
  }));
  return cached((file) => {
    const related = new Set([file]);
    for (const one of related) for (const user of users.get(one) ?? []) related.add(user);
    const callers = [...related].map(marksOf);
    // The files of a Go package are one program, and the C# SDK finds tools by their attributes.
    for (const other of files) {
      if (other.language === 'go' && isBeside(file, other) && !isProgram(file, other)) related.add(other);
      if (
        other.language === 'csharp' &&
        /AddMcpServer/.test(other.code) &&
        !/AddMcpServer/.test(file.code) &&
        file.path.startsWith(dirname(other.path).replace(/^\.$/, ''))
      )
        related.add(other);
    }
    for (const one of related) for (const used of uses.get(one) ?? []) related.add(used);
    const marks = [...related].map(marksOf);
    const http = marks.some((mark) => mark.http);
    return {
      http,
      stdioOnly: !http && marks.some((mark) => mark.stdio),
      authenticates: marks.some((mark) => mark.authenticates),
      hasUsers: callers.some((mark) => mark.authenticates) && marks.some((mark) => mark.users),
    };
  });
}

/** Two files with a `main` each are two programs, even in one folder. */
function isProgram(...files: SourceFile[]): boolean {
  return files.every(({ code }) => code.includes('func main('));
}
