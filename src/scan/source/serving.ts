import { dirname, sep } from 'node:path';
import { cached } from './cached.js';
import { isInside } from './flow/definitions.js';
import type { Flow } from './flow/project.js';
import type { SourceFile } from './syntax/parse.js';

/** How the server that a file belongs to is reached. */
export interface Serving {
  /** It serves MCP over HTTP. */
  http: boolean;
  /** The file itself, or what it uses, does. A server may have other listeners, as for metrics. */
  hasEndpoint: boolean;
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
  /requireBearer|mcpAuthRouter|withMcpAuth|token_?verifier|AuthSettings|auth_?(server_)?provider ?=[^=]|(FastMCP|MCPServer)\(([^;]{0,400},)?\s*auth ?=|RequireAuthorization|AddAuthentication|\[Authorize|auth\w{0,12}_?middleware|authInfo|get_access_token\b(?!\(self)|ClaimsPrincipal|TokenInfoFromContext|Rack::Auth|authenticated_rack/i;
/** Home-made means. Clients of other services have these words too, so they count only where requests come in. */
const REFUSAL =
  /\b401\b|unauthori[sz]ed|(?<!www-)authenticat|(require|check|verify|with|validate)_?(auth|api_?key|token|jwt)|bearer_?auth|passport/i;
const TAKES_REQUESTS =
  /\b(req|request), ?(res|reply|call_next)\b|\bres: |ResponseWriter|HttpContext|call_next|scope, receive|call\(env\)|starlette|fastapi|express|gin\.Context/;

const USERS =
  /requireBearer|authInfo|jwt|jwks|oauth|introspect|req\.(user|auth)\b|token_?(verifier|info)|get_access_token|Claims|\[Authorize/i;

const SDK = /modelcontextprotocol|\b(from|import) (fast)?mcp\b|mcp-go|MCP::|require ["'](fast_)?mcp/i;

export function importsSdk(file: SourceFile): boolean {
  return file.mentions(SDK);
}

export function servesHttp(file: SourceFile): boolean {
  return file.mentions(HTTP);
}

/** What the text of a file, or of any of several, shows. */
type Sign = 'http' | 'stdio' | 'authentication' | 'users';

function signsOf(file: SourceFile): Sign[] {
  const { code } = file;
  const http = servesHttp(file);
  const shown: Record<Sign, boolean> = {
    http,
    stdio: STDIO.test(code),
    authentication: AUTHENTICATION.test(code) || (REFUSAL.test(code) && (http || TAKES_REQUESTS.test(code))),
    users: USERS.test(code),
  };
  return (Object.keys(shown) as Sign[]).filter((sign) => shown[sign]);
}

/** Every file that can be reached from these. */
function reach(
  start: Iterable<SourceFile>,
  edges: ReadonlyMap<SourceFile, Iterable<SourceFile>>,
): Set<SourceFile> {
  const reached = new Set(start);
  for (const file of reached) for (const next of edges.get(file) ?? []) reached.add(next);
  return reached;
}

/** Whether a file starts a program, in the languages whose files run together without imports. */
function isProgram({ language, code }: SourceFile): boolean {
  return language === 'go'
    ? code.includes('func main(')
    : language === 'csharp' && code.includes('AddMcpServer');
}

/** Judges each file by the files that run with it, so that the servers of one repository stay apart. */
export function servingIn(files: readonly SourceFile[], uses: Flow['uses']): (file: SourceFile) => Serving {
  const users = new Map(files.map((file) => [file, new Set<SourceFile>()]));
  for (const [user, used] of uses) for (const file of used) users.get(file)?.add(user);
  const signsOfFile = cached(signsOf);
  const signsOfAll = (some: Iterable<SourceFile>): Set<Sign> => new Set([...some].flatMap(signsOfFile));
  const programs = new Set(files.filter(isProgram));
  // The files of a Go package are one program, and the C# SDK finds tools by their attributes.
  const besideGo = cached((folder: string) => {
    const siblings = files.filter((file) => file.language === 'go' && dirname(file.path) === folder);
    return siblings.filter((file) => programs.has(file)).length > 1
      ? new Set<Sign>()
      : signsOfAll(reach(siblings, uses));
  });
  const aboveCsharp = cached((folder: string) => {
    const above = [...programs].filter(
      ({ language, path }) => language === 'csharp' && isInside(`${folder}${sep}`, dirname(path)),
    );
    return signsOfAll(reach(above, uses));
  });
  return cached((file) => {
    const callers = reach([file], users);
    const beside =
      file.language === 'go'
        ? besideGo
        : file.language === 'csharp' && !programs.has(file)
          ? aboveCsharp
          : undefined;
    const around = beside?.(dirname(file.path)) ?? [];
    const signs = new Set([...signsOfAll(reach(callers, uses)), ...around]);
    return {
      http: signs.has('http'),
      hasEndpoint: signsOfAll(reach([file], uses)).has('http'),
      stdioOnly: signs.has('stdio') && !signs.has('http'),
      authenticates: signs.has('authentication'),
      // A shared module may offer authentication that this server never applies.
      hasUsers: signs.has('users') && [...signsOfAll(callers), ...around].includes('authentication'),
    };
  });
}
