import { quote } from 'shell-quote';
import type { Address } from '../probe/start.js';

export type ConfigTransport = 'http' | 'stdio';

export interface Values {
  first: Address;
  second: Address;
  /** The path of the config file. */
  config: string;
  prompt: string;
}

const PLACEHOLDER = /\{(url2?|stdio2?|config|prompt)\}/g;

export function placeholdersIn(command: readonly string[]): Set<string> {
  return new Set(command.flatMap((word) => [...word.matchAll(PLACEHOLDER)].map(([, name = '']) => name)));
}

/** A command that names no server gets the URL as its last argument. */
export function withServer(command: readonly string[]): readonly string[] {
  return [...placeholdersIn(command)].some((name) => name !== 'prompt') ? command : [...command, '{url}'];
}

/** A stdio command that is a whole argument becomes several arguments. Inside one, it is quoted for a shell. */
export function fill(command: readonly string[], { first, second, config, prompt }: Values): string[] {
  const values: Record<string, string | string[] | undefined> = {
    url: first.url,
    url2: second.url,
    stdio: first.command,
    stdio2: second.command,
    config,
    prompt,
  };
  return command.flatMap((word) => {
    const whole = Object.entries(values).find(([name]) => word === `{${name}}`)?.[1];
    return (
      whole ??
      word.replace(PLACEHOLDER, (_, name: string) => {
        const value = values[name] ?? '';
        return Array.isArray(value) ? quote(value) : value;
      })
    );
  });
}

/** The `mcpServers` form, which most clients read. */
export function configFor(servers: readonly Address[], transport: ConfigTransport): string {
  const entryOf = ({ url, command }: Address): object =>
    command && transport === 'stdio'
      ? { command: command[0], args: command.slice(1) }
      : { type: 'http', url };
  const mcpServers = Object.fromEntries(servers.map((server) => [server.name, entryOf(server)]));
  return JSON.stringify({ mcpServers }, null, 2);
}
