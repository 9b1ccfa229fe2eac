import { withSlashes } from '../../analysis/path-reach.js';
import type { VariableForm } from '../../analysis/variables.js';
import type { Transport } from '../../findings/report.js';

export interface Client {
  title: string;
  /** The end of the path of a file that is there to hold servers. */
  serverFiles?: RegExp;
  /** Of a file of general settings, which may hold servers, approvals or neither. */
  settingsFiles?: RegExp;
  /** Files that hold approvals, relative to the folder of a file with servers. */
  companions?: readonly string[];
  /** The keys under which the client looks for servers. Default: `mcpServers`. */
  keys?: readonly string[];
  /** The transport of a URL that has no `type`. Default: `auto`. */
  remote?: Transport;
  /** The references that the client expands. Absent where that is not known. */
  variables?: readonly VariableForm[];
  /** The client refuses comments and trailing commas. */
  strictJson?: true;
  /** An entry may lack both command and URL: an extension, a block from a hub, or an override of another file. */
  partialEntries?: true;
  /** The client keeps its approvals in no file that `scan` reads. */
  hiddenApprovals?: true;
}

const TABLE = {
  'claude-desktop': {
    title: 'Claude Desktop',
    settingsFiles: /\/claude_desktop_config\.json$/i,
    variables: [],
    strictJson: true,
    hiddenApprovals: true,
  },
  'claude-code': {
    title: 'Claude Code',
    serverFiles: /\/(?:\.mcp|managed-mcp)\.json$/i,
    settingsFiles: /\/(?:\.claude|\.claude\/settings(?:\.local)?|claude-?code\/managed-settings)\.json$/i,
    companions: ['.claude/settings.json', '.claude/settings.local.json'],
    variables: ['plain'],
    strictJson: true,
  },
  cursor: {
    title: 'Cursor',
    serverFiles: /\/\.cursor\/mcp\.json$/i,
    settingsFiles: /\/\.cursor\/permissions\.json$/i,
    companions: ['permissions.json'],
    variables: ['env', 'editor'],
  },
  vscode: {
    title: 'VS Code',
    serverFiles: /\/(?:\.vscode|(?:Code|Code - Insiders|VSCodium)\/User(?:\/profiles\/[^/]+)?)\/mcp\.json$/i,
    settingsFiles:
      /\/(?:\.vscode|(?:Code|Code - Insiders|VSCodium)\/User(?:\/profiles\/[^/]+)?)\/settings\.json$|\.code-workspace$/i,
    companions: ['settings.json'],
    keys: ['servers', 'mcp', 'mcp.servers', 'settings', 'customizations'],
    variables: ['env', 'indirect', 'editor'],
  },
  windsurf: {
    title: 'Windsurf',
    serverFiles: /\/(?:windsurf(?:-next)?|\.codeium|\.?devin)\/mcp_config\.json$/i,
    variables: ['env', 'indirect'],
    hiddenApprovals: true,
  },
  codex: {
    title: 'Codex',
    settingsFiles: /\/\.codex\/config\.toml$/i,
    keys: ['mcp_servers'],
    remote: 'http',
    variables: [],
  },
  gemini: {
    title: 'Gemini CLI',
    settingsFiles: /\/(?:\.gemini|gemini-cli|GeminiCli)\/(?:settings|system-defaults)\.json$/i,
    variables: ['plain', 'bare'],
  },
  zed: {
    title: 'Zed',
    settingsFiles: /\/\.?zed\/settings\.json$/i,
    keys: ['context_servers'],
    remote: 'http',
    variables: [],
    partialEntries: true,
  },
  cline: {
    title: 'Cline',
    serverFiles: /\/cline_mcp_settings\.json$/i,
    remote: 'sse',
    variables: ['env'],
    strictJson: true,
  },
  roo: {
    title: 'Roo Code',
    serverFiles: /\/(?:\.roo\/mcp|rooveterinaryinc\.roo-cline\/settings\/mcp_settings)\.json$/i,
    variables: ['env', 'editor'],
    strictJson: true,
  },
  continue: {
    title: 'Continue',
    serverFiles: /\/\.continue\/mcpServers\/[^/]+\.(?:ya?ml|json)$/i,
    settingsFiles: /\/\.continue\/config\.ya?ml$/i,
    variables: ['template', 'plain'],
    partialEntries: true,
    hiddenApprovals: true,
  },
  goose: {
    title: 'Goose',
    settingsFiles: /\/goose\/(?:config\/)?(?:config|permission)\.yaml$/i,
    companions: ['permission.yaml'],
    keys: ['extensions'],
    variables: ['plain', 'bare'],
  },
  opencode: {
    title: 'opencode',
    settingsFiles: /\/opencode\.jsonc?$/i,
    keys: ['mcp'],
    variables: ['braces'],
    partialEntries: true,
  },
  kiro: {
    title: 'Kiro',
    serverFiles: /\/\.kiro\/settings\/mcp\.json$/i,
    settingsFiles: /\/\.kiro\/agents\/[^/]+\.json$/i,
    variables: ['plain', 'env'],
    partialEntries: true,
  },
  jetbrains: {
    title: 'JetBrains',
    serverFiles: /\/(?:\.junie\/mcp|\.air)\/mcp\.json$/i,
    settingsFiles: /\/\.junie\/allowlist\.json$/i,
    companions: ['../allowlist.json'],
  },
  'copilot-cli': {
    title: 'Copilot CLI',
    serverFiles: /\/(?:\.copilot\/mcp-config|\.github\/mcp)\.json$/i,
    variables: ['plain', 'bare'],
    hiddenApprovals: true,
  },
  /** A file that has the shape of a config, at a path that names no client. */
  unknown: { title: 'The client' },
} satisfies Record<string, Client>;

export type ClientId = keyof typeof TABLE;
export const CLIENTS: Record<ClientId, Client> = TABLE;

/** Folders that hold a project's configs. They are often in .gitignore, because of the secrets in them. */
export const CLIENT_FOLDER =
  /\/\.(?:claude|cursor|vscode|devin|codex|gemini|zed|roo|opencode|air|github|continue(?:\/mcpServers)?|kiro(?:\/settings|\/agents)?|junie(?:\/mcp)?)$/;

/** The client that reads a file at this absolute path, and whether the file is there to hold servers. */
export function clientAt(path: string): { client: ClientId; holdsServers: boolean } | undefined {
  const slashed = withSlashes(path);
  for (const [client, { serverFiles, settingsFiles }] of Object.entries(CLIENTS) as [ClientId, Client][]) {
    if (serverFiles?.test(slashed)) return { client, holdsServers: true };
    if (settingsFiles?.test(slashed)) return { client, holdsServers: false };
  }
  return undefined;
}
