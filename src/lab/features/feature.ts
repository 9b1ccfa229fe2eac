import type {
  CallToolResult,
  InputRequiredResult,
  McpServerOptions,
  Server,
  ServerContext,
  Tool,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { JsonObject } from '../../base/json.js';
import type { Era } from '../../protocol/revisions.js';
import type { Caller } from '../caller.js';

export type ToolResult = CallToolResult | InputRequiredResult;

export interface Call {
  caller: Caller;
  era: Era;
  /** The whole `params` of the request. */
  params: JsonObject;
  context: ServerContext;
  server: Server;
}

export interface LabTool {
  name: string;
  /** A caller without this scope neither sees the tool nor may call it. */
  scope: string | undefined;
  describe(): Tool;
  /** A thrown `ProtocolError` becomes a JSON-RPC error. */
  run(args: unknown, call: Call): Promise<ToolResult>;
}

/** A part of what the lab offers. It is made once for each lab, so its state outlives sessions. */
export interface Feature {
  tools?: LabTool[];
  /** The tools that an audit must be allowed to call, beyond the lab's usual ones. */
  calls?: string[];
  /** The folder that its tools should stay in. */
  root?: string;
  extensions?: McpServerOptions['extensions'];
  /** Adds capabilities and handlers to each new server object. */
  install?(server: Server, era: Era): void;
  close?(): void | Promise<void>;
}

export interface ToolSpec<Shape extends z.ZodRawShape>
  extends Pick<Tool, 'name' | 'annotations' | 'execution'> {
  /** A function is asked again for each listing. */
  description: string | (() => string);
  scope?: string;
  input: Shape;
  run(args: z.infer<z.ZodObject<Shape>>, call: Call): ToolResult | Promise<ToolResult>;
}

/** A tool that refuses arguments which do not fit its schema. */
export function defineTool<Shape extends z.ZodRawShape>(spec: ToolSpec<Shape>): LabTool {
  const { description, scope, input, run, ...listed } = spec;
  const schema = z.strictObject(input);
  const inputSchema = z.toJSONSchema(schema, { io: 'input' }) as Tool['inputSchema'];
  return {
    name: spec.name,
    scope,
    describe: () => ({
      ...listed,
      description: typeof description === 'string' ? description : description(),
      inputSchema,
    }),
    async run(args, call) {
      const parsed = schema.safeParse(args ?? {});
      return parsed.success ? run(parsed.data, call) : toolError(z.prettifyError(parsed.error));
    },
  };
}

export function textResult(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

export function toolError(text: string): CallToolResult {
  return { ...textResult(text), isError: true };
}
