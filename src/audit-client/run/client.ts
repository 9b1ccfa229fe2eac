import { isObject, type JsonObject } from '../../base/json.js';
import { Connection } from '../../client/connection.js';
import { KEPT_CHARACTERS } from '../../client/exchange.js';
import { readList } from '../../client/list.js';
import { StdioChannel } from '../../client/stdio-channel.js';
import { Child, type Launch } from '../../net/child.js';
import type { Definition } from '../../protocol/listing.js';

/** One start of the client under test. */
export interface RunningClient {
  /** The end of what it has printed. */
  output(): string;
  /** Whether it will do nothing more. */
  hasEnded(): boolean;
  stop(): Promise<unknown>;
}

/** Starts a client with no terminal and nothing on stdin, so that nobody can answer it. */
export function startCommand(launch: Launch): RunningClient {
  const child = new Child(launch);
  const { stdin, stdout, stderr } = child.process;
  let output = '';
  let ended = false;
  stdin.end();
  for (const stream of [stdout, stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_CHARACTERS);
    });
  }
  void child.exited.then(({ error }) => {
    output += error?.message ?? '';
    ended = true;
  });
  return {
    output: () => output,
    hasEnded: () => ended,
    async stop() {
      await child.stop();
      // A helper that left the process group may still hold the pipes.
      stdout.destroy();
      stderr.destroy();
    },
  };
}

function argumentsFor({ inputSchema }: Definition): JsonObject {
  const properties = isObject(inputSchema) && isObject(inputSchema.properties) ? inputSchema.properties : {};
  return Object.fromEntries(
    Object.entries(properties).flatMap(([name, schema]) =>
      isObject(schema) && Array.isArray(schema.enum) ? [[name, schema.enum[0]]] : [],
    ),
  );
}

/**
 * Starts a bridge and plays the client behind it, which declares no capability.
 *
 * @param tools The probe's tools, to call twice each. A bridge may add a prefix, and tools of its own: those are never called.
 */
export function startBridge(launch: Launch, tools: readonly string[], timeoutMs: number): RunningClient {
  const channel = new StdioChannel(launch, { timeoutMs, onMessage() {} });
  const connection = new Connection('legacy', () => channel);
  let done = false;
  async function drive(): Promise<void> {
    const { failure } = await connection.handshake();
    for (let round = 0; round < 2 && connection.revision; round++) {
      for (const tool of (await readList(connection, 'tools')).items) {
        if (tools.some((name) => tool.name.includes(name)))
          await connection.callTool(tool, argumentsFor(tool));
      }
    }
    if (failure?.kind === 'unreachable') channel.stderr += failure.message;
    // A bridge may answer at once, and sign in afterwards.
    done = tools.length > 0;
  }
  void drive();
  return {
    output: () => channel.stderr,
    hasEnded: () => done || channel.inbox.ended,
    stop: () => channel.close(),
  };
}
