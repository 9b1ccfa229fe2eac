import { isObject } from '../../base/json.js';
import { Node } from '../node.js';
import type { ClientId } from './clients.js';
import { COMMAND_KEYS, declaredTransport, URL_KEYS } from './entry.js';

/** A map or a list of servers. */
export interface Section {
  node: Node;
  /** The client whose layout this is. */
  client: ClientId;
  project?: string;
  /** These stand beside the servers' key, where the client does not look. */
  isStray?: boolean;
}

const hasAny = (node: Node, keys: readonly string[]): boolean => node.first(...keys).exists;

const looksLikeServer = (node: Node): boolean => hasAny(node, [...COMMAND_KEYS, ...URL_KEYS]);

/** Other programs have `servers` with a `url` or a `command` too. */
const isSurelyServer = (node: Node): boolean =>
  looksLikeServer(node) &&
  (declaredTransport(node) !== undefined || (hasAny(node, COMMAND_KEYS) && node.at('args').exists));

const isOpencode = (node: Node): boolean =>
  node.children().some((entry) => /^(?:local|remote)$/.test(`${entry.at('type').value}`));

/** `mcp` holds servers in opencode 1, `servers` in opencode 2 and VS Code, and only options in Gemini CLI. */
function mcpSection(mcp: Node): Section {
  const servers = mcp.at('servers');
  if (!servers.exists || looksLikeServer(servers)) return { node: mcp, client: 'opencode' };
  return { node: servers, client: isOpencode(servers) ? 'opencode' : 'vscode' };
}

/**
 * Finds the servers in a document, in the layout of any client.
 *
 * @param known The client that the file's path names.
 * @param lenient The user named the file, so anything with a command or a URL is a server.
 */
export function sectionsOf(root: Node, known: ClientId | undefined, lenient: boolean): Section[] {
  const main = root.at('mcpServers');
  const projects = root.at('projects').children();
  const isClaude = projects.some((project) => project.at('mcpServers').exists);
  const byKey: Section[] = [
    { node: main, client: Array.isArray(main.value) ? 'continue' : isClaude ? 'claude-code' : 'unknown' },
    ...projects.map(
      (project): Section => ({ node: project.at('mcpServers'), client: 'claude-code', project: project.key }),
    ),
    // Editor extensions keep theirs in the editor's settings: `amp.mcpServers`.
    ...root
      .children()
      .filter(({ key }) => key.endsWith('.mcpServers'))
      .map((node): Section => ({ node, client: 'unknown' })),
    // A client may keep more servers one level down, as Kiro does under `powers`.
    ...(known ? root.children() : [])
      .filter(({ key }) => key !== 'mcpServers')
      .map((holder): Section => ({ node: holder.at('mcpServers'), client: 'unknown' })),
    { node: root.at('mcp_servers'), client: 'codex' },
    { node: root.at('context_servers'), client: 'zed' },
    { node: root.at('mcp.servers'), client: 'vscode' },
    { node: root.at('settings', 'mcp', 'servers'), client: 'vscode' },
    { node: root.at('customizations', 'vscode', 'mcp', 'servers'), client: 'vscode' },
  ];
  const byShape: Section[] = [
    { node: root.at('servers'), client: 'vscode' },
    { node: root.at('extensions'), client: 'goose' },
    mcpSection(root.at('mcp')),
  ];
  const isServer = lenient || known ? looksLikeServer : isSurelyServer;
  return [
    ...byKey.filter(({ node }) => (known || lenient ? node.exists : node.children().some(looksLikeServer))),
    ...byShape.filter(({ node, client }) =>
      client === known ? node.exists : isObject(node.value) && node.children().some(isServer),
    ),
  ];
}

/** The `.mcp.json` of a Claude Code plugin, and many a pasted snippet, has its servers at the top. */
export function bareSection(root: Node, isServerFile: boolean): Section[] {
  const children = isObject(root.value) ? root.children() : [];
  const isBare = children.length > 0 && children.every(isServerFile ? looksLikeServer : isSurelyServer);
  return isBare ? [{ node: root, client: 'unknown' }] : [];
}

/** Servers that were pasted one brace too far out. They are not loaded, but their secrets are in the file. */
export function straySection(root: Node, [first]: readonly Section[], isServerFile: boolean): Section[] {
  if (!first || first.node === root) return [];
  const strays = root
    .children()
    .filter(
      (node) => node.key !== first.node.path[0] && (isServerFile ? looksLikeServer : isSurelyServer)(node),
    );
  const node = new Node(Object.fromEntries(strays.map(({ key, value }) => [key, value])));
  return strays.length > 0 ? [{ node, client: first.client, isStray: true }] : [];
}

/** A key that was meant to hold servers, and that no client reads: `mcpservers`, `mcp-servers`, `server`. */
export function misspeltSection(root: Node, sections: readonly Section[]): Node | undefined {
  const isRead = ({ key }: Node): boolean =>
    sections.some(({ node }) => node === root || node.path[0] === key);
  return root
    .children()
    .find(
      (node) =>
        /^(?:mcp|context)[^.]*$|^servers?$/i.test(node.key) &&
        !isRead(node) &&
        node.children().some(looksLikeServer),
    );
}
