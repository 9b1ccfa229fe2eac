import { dirname, resolve } from 'node:path';
import { DocumentError, type ParsedDocument } from '../../analysis/documents/index.js';
import { isObject } from '../../base/json.js';
import { Node } from '../node.js';
import { type Problem, problemAt } from '../problem.js';
import { approvalsIn } from './approvals.js';
import { CLIENTS, type ClientId, clientAt } from './clients.js';
import { type Complain, readEntry } from './entry.js';
import type { ConfigEntry, ConfigFile } from './model.js';
import { bareSection, misspeltSection, type Section, sectionsOf, straySection } from './sections.js';

export interface ConfigOrigin {
  /** The user named the file. */
  named?: boolean;
  /** The file was found where this client keeps the config for all projects. */
  installed?: ClientId;
}

/** Goose lists its own parts beside the servers. */
const isBuiltIn = (node: Node): boolean => /^(?:builtin|platform|frontend)$/.test(`${node.at('type').value}`);

function namedEntries({ node: list, client }: Section): [string, Node][] {
  // Options stand beside the servers under `mcp`, and comments are often written as keys.
  const isNoServer = (node: Node): boolean =>
    !isObject(node.value) && (list.key === 'mcp' || /^(?:\/\/|[_$#])/.test(node.key));
  const nameOf = (node: Node): string =>
    Array.isArray(list.value)
      ? (node.first('name', 'uses').word()?.text ?? `#${Number(node.key) + 1}`)
      : node.key;
  return list
    .children()
    .filter((node) => !isNoServer(node) && !(client === 'goose' && isBuiltIn(node)))
    .map((node) => [nameOf(node), node]);
}

/** Gemini CLI, and Claude Code in a project, turn servers off in lists beside them. */
function offSwitch(root: Node, { project }: Section): (name: string) => boolean {
  const namesIn = (list: Node): Set<string> => new Set(list.words().map(({ text }) => text));
  const off = namesIn(
    project ? root.at('projects', project, 'disabledMcpServers') : root.at('mcp', 'excluded'),
  );
  const allowed = namesIn(root.at('mcp', 'allowed'));
  return (name) => off.has(name) || (allowed.size > 0 && !allowed.has(name));
}

/** Where and why the file as a whole is not what its client expects. */
function layoutFault(
  root: Node,
  sections: readonly Section[],
  client: ClientId,
  holdsServers: boolean,
): [Node, string] | undefined {
  const expected = `\`${CLIENTS[client].keys?.[0] ?? 'mcpServers'}\``;
  const misspelt = misspeltSection(root, sections);
  if (misspelt) return [misspelt, `no client reads servers under this key; ${expected} is expected`];
  const scalar = sections.find(({ node }) => node.word())?.node;
  if (scalar) return [scalar, `\`${scalar.key}\` is neither a map nor a list of servers`];
  if (sections.length > 0 || !root.exists) return undefined;
  const hasContent = root.children().some(({ key }) => !/^(?:\$schema|inputs)$/.test(key));
  return !isObject(root.value) || (holdsServers && hasContent)
    ? [root, `there is no ${expected} here`]
    : undefined;
}

/**
 * Reads a document as a client's config, which it is by its path or by its shape.
 *
 * @returns Nothing if it is no config. An entry that cannot be read is a problem, and hides no other.
 * @throws DocumentError if a client's file is laid out so that no server can be read.
 */
export function readConfig(
  file: string,
  document: ParsedDocument,
  { named = false, installed }: ConfigOrigin = { named: true },
): { config: ConfigFile; problems: Problem[] } | undefined {
  const { locate } = document;
  const root = new Node(document.value);
  const { client: byPath, holdsServers = false } = clientAt(resolve(file)) ?? {};
  const known = installed ?? byPath;
  let sections = sectionsOf(root, known, named);
  if (sections.length === 0 && (holdsServers || (named && !known)))
    sections = bareSection(root, holdsServers);
  const client = known ?? sections[0]?.client;
  if (!client) return undefined;
  // The settings of other clients have commands of their own: a terminal, a formatter, a hook.
  if (holdsServers || client === 'claude-desktop' || client === 'unknown')
    sections.push(...straySection(root, sections, holdsServers));

  // A file of approvals may lie one folder from the servers that it covers.
  const scope = installed
    ? undefined
    : dirname(resolve(file)).replace(/[\\/](?:\.claude|(?<=\.junie.)mcp)$/, '');
  const problems: Problem[] = [];
  const entries = new Map<ConfigEntry, Node>();
  for (const section of sections) {
    const { project } = section;
    const isOff = offSwitch(root, section);
    for (const [name, node] of namedEntries(section)) {
      const faults: Problem[] = [];
      const complain: Complain = (part, reason) =>
        faults.push(problemAt(locate(part.path, 'key'), `server "${name}" ${reason}`));
      if (section.isStray)
        complain(node, 'stands outside the list of servers, so the client does not load it');
      const entry = readEntry(node, { name, client, locate, project, scope: project ?? scope }, complain);
      entry.disabled ||= isOff(name) || section.isStray === true;
      entries.set(entry, node);
      // The first fault is the cause of any others.
      if (faults[0]) problems.push({ ...faults[0], server: name });
    }
  }

  const fault = layoutFault(root, sections, client, holdsServers);
  if (fault) {
    const where = locate(fault[0].path, 'key');
    if (entries.size === 0) throw new DocumentError(where, fault[1]);
    problems.push(problemAt(where, fault[1]));
  }
  const approvals = approvalsIn(root, entries, { client, scope, locate });
  return { config: { file, client, document, entries: [...entries.keys()], approvals }, problems };
}
