import type { ConfigEntry } from '../config/model.js';
import type { Node } from '../node.js';
import type { Source, Splice } from './source.js';

/** An entry, with its fields and the text that holds them. */
export interface Editing {
  entry: ConfigEntry;
  node: Node;
  source: Source;
}

export interface EntryEdit {
  splices: Splice[];
  /** The command, or the URL alone, that the entry must have afterwards. */
  target: string[];
}

/** How a client names the fields of a local server. Without `args`, the command is one list. */
export function localFields({ client }: ConfigEntry): {
  command: string;
  args?: string;
  env: string;
  type: string;
} {
  if (client === 'opencode') return { command: 'command', env: 'environment', type: 'local' };
  if (client === 'goose') return { command: 'cmd', args: 'args', env: 'envs', type: 'stdio' };
  return { command: 'command', args: 'args', env: 'env', type: 'stdio' };
}
