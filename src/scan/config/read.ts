import { dirname, resolve } from 'node:path';
import { DocumentError, type ParsedDocument } from '../../analysis/documents/index.js';
import { isObject } from '../../base/json.js';
import { Node } from '../node.js';
import { type Problem, problemAt } from '../problem.js';
import { approvalsIn } from './approvals.js';
import { CLIENTS, type ClientId, clientAt } from './clients.js';
import { readEntry } from './entry.js';
import type { ConfigEntry, ConfigFile } from './model.js';
import { misspeltSection, type Section, sectionsOf } from './sections.js';

export interface ConfigOrigin {
  /** The user named the file. */
  named?: boolean;
  /** The file was found where this client keeps the config for all projects. */
  installed?: ClientId;
}

/** Goose lists its own parts beside the servers. */
const isBuiltIn = (node: Node): boolean => /^(?:builtin|platform|frontend)$/.test(`${node.at('type').value}`);

function entryNodes({ node, client }: Section): Node[] {
  // Options stand beside the servers under `mcp`, and comments are often written as keys.
  const isNoServer = (child: Node): boolean =>
    !isObject(child.value) && (node.key === 'mcp' || /^(?:\/\/|[_$#])/.test(child.key));
  return node.children().filter((child) => !isNoServer(child) && !(client === 'goose' && isBuiltIn(child)));
}

/**
 * Reads a document as a client's config, which it is by its path or by its shape.
 *
 * @returns Nothing if it is no config. An entry that cannot be read is a problem, and hides no other.
 * @throws DocumentError if a client's file has nothing that a config has.
 */
export function readConfig(
  file: string,
  document: ParsedDocument,
  { named = false, installed }: ConfigOrigin = { named: true },
): { config: ConfigFile; problems: Problem[] } | undefined {
  const { locate } = document;
  const root = new Node(document.value);
  const byPath = clientAt(resolve(file));
  const known = installed ?? byPath?.client;
  const sections = sectionsOf(root, known, named);
  const client = known ?? sections[0]?.client;
  if (!client) return undefined;

  const problems: Problem[] = [];
  const expected = `\`${CLIENTS[client].keys?.[0] ?? 'mcpServers'}\``;
  const misspelt = misspeltSection(root, sections);
  if (misspelt || (sections.length === 0 && root.exists)) {
    const isEmpty = root.children().every(({ key }) => /^(?:\$schema|inputs)$/.test(key));
    const where = locate(misspelt?.path ?? [], 'key');
    const reason = misspelt
      ? `no client reads servers under this key; ${expected} is expected`
      : `there is no ${expected} here`;
    if (sections.length > 0) problems.push(problemAt(where, reason));
    else if (misspelt || !isObject(root.value) || (byPath?.holdsServers && !isEmpty))
      throw new DocumentError(where, reason);
  }

  // A file of approvals may lie one folder from the servers that it covers.
  const scope = installed
    ? undefined
    : dirname(resolve(file)).replace(/[\\/](?:\.claude|(?<=\.junie.)mcp)$/, '');
  const entries = new Map<ConfigEntry, Node>();
  for (const section of sections) {
    const { node: list, project } = section;
    if (list.word())
      problems.push(problemAt(locate(list.path), `\`${list.key}\` is neither a map nor a list of servers`));
    for (const node of entryNodes(section)) {
      const name = Array.isArray(list.value)
        ? (node.first('name', 'uses').word()?.text ?? `#${Number(node.key) + 1}`)
        : node.key;
      let complained = false;
      const entry = readEntry(
        node,
        { name, client, locate, project, scope: project ?? scope },
        (part, reason) => {
          // The first fault is the cause of any others.
          if (!complained)
            problems.push({
              ...problemAt(locate(part.path, 'key'), `server "${name}" ${reason}`),
              server: name,
            });
          complained = true;
        },
      );
      entries.set(entry, node);
    }
  }
  const approvals = approvalsIn(root, entries, { client, scope, locate });
  return { config: { file, client, document, entries: [...entries.keys()], approvals }, problems };
}
