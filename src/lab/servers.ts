import { McpServer, Protocol, ProtocolError, type Transport } from '@modelcontextprotocol/server';
import { PRODUCT } from '../base/product.js';
import { ERROR_CODE, type RpcRequest } from '../protocol/jsonrpc.js';
import type { Era } from '../protocol/revisions.js';
import { type Caller, callerOf } from './caller.js';
import type { Feature, LabTool } from './features/feature.js';
import { FEATURES } from './features/index.js';
import type { Settings } from './settings.js';

function mayUse({ scopes }: Caller, { scope }: LabTool): boolean {
  return scope === undefined || scopes.includes(scope);
}

/** Makes the SDK's server objects, which all share one lab's tools and state. It knows no socket. */
export class Servers {
  readonly #features: Feature[];
  readonly #tools: Map<unknown, LabTool>;
  readonly #shared: McpServer | undefined;

  static async start(settings: Settings): Promise<Servers> {
    return new Servers(settings, await Promise.all(FEATURES.map((create) => create(settings))));
  }

  private constructor(settings: Settings, features: Feature[]) {
    this.#features = features;
    this.#tools = new Map(this.#features.flatMap(({ tools = [] }) => tools).map((tool) => [tool.name, tool]));
    if (settings.has('session-crosstalk')) this.#shared = this.create('legacy');
  }

  get calls(): string[] {
    return this.#features.flatMap(({ calls = [] }) => calls);
  }

  get root(): string | undefined {
    return this.#features.find(({ root }) => root)?.root;
  }

  create(era: Era): McpServer {
    const extensions = era === 'modern' ? this.#features.flatMap((feature) => feature.extensions ?? []) : [];
    const mcp = new McpServer({ name: `${PRODUCT.name}-lab`, version: PRODUCT.version }, { extensions });
    const { server } = mcp;
    // `registerTool` would fix the list for a whole session, and here it follows each request's scopes.
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', (_, context) => ({
      tools: [...this.#tools.values()]
        .filter((tool) => mayUse(callerOf(context), tool))
        .map((tool) => tool.describe()),
    }));
    server.setRequestHandler('tools/call', ({ params }, context) => {
      const caller = callerOf(context);
      const tool = this.#tools.get(params.name);
      if (!tool || !mayUse(caller, tool)) throw new ProtocolError(ERROR_CODE.invalidParams, 'Unknown tool');
      return tool.run(params.arguments, { caller, era, params, context, server });
    });
    for (const feature of this.#features) feature.install?.(server, era);
    return mcp;
  }

  /** Gives a new session its server object. */
  connect(transport: Transport): Promise<void> {
    // `Server.connect` refuses a second transport. Its base class takes it and sends every reply there.
    if (this.#shared) return Protocol.prototype.connect.call(this.#shared.server, transport);
    return this.create('legacy').connect(transport);
  }

  /** A scope that one of the requests needs and the caller lacks. */
  missingScope(caller: Caller, requests: RpcRequest[]): string | undefined {
    return requests
      .map(({ method, params }) => (method === 'tools/call' ? this.#tools.get(params?.name) : undefined))
      .find((tool) => tool && !mayUse(caller, tool))?.scope;
  }

  async close(): Promise<void> {
    await Promise.all(this.#features.map((feature) => feature.close?.()));
  }
}
