import { posix, win32 } from 'node:path';
import type { ClientId } from './clients.js';

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export interface ConfigLocation {
  client: ClientId;
  folder: string;
  /** A glob below `folder`, with `/` on every system. */
  pattern: string;
}

const EDITORS = '{Code,Code - Insiders,VSCodium}';
/** Cline and Roo Code also run in the editors that are built on VS Code. */
const EXTENSION_STORAGE = '{Code,Code - Insiders,VSCodium,Cursor,Windsurf}/User/globalStorage';

/** Where each client keeps the configs of the user and of the system. */
export function installedLocations({ platform, home, env }: Machine): ConfigLocation[] {
  const { join } = platform === 'win32' ? win32 : posix;
  const on = (windows: string, mac: string, linux: string): string =>
    platform === 'win32' ? windows : platform === 'darwin' ? mac : linux;
  const xdg = env.XDG_CONFIG_HOME || join(home, '.config');
  const roaming = env.APPDATA || join(home, 'AppData', 'Roaming');
  const app = on(roaming, join(home, 'Library', 'Application Support'), xdg);
  const shared = '/Library/Application Support';
  const programFiles = env.ProgramFiles || 'C:\\Program Files';
  const programData = env.ProgramData || 'C:\\ProgramData';

  const rows: [ClientId, string, string][] = [
    ['claude-desktop', join(app, 'Claude'), 'claude_desktop_config.json'],
    ['claude-code', env.CLAUDE_CONFIG_DIR || home, '.claude.json'],
    ['claude-code', env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings{,.local}.json'],
    [
      'claude-code',
      on(join(programFiles, 'ClaudeCode'), `${shared}/ClaudeCode`, '/etc/claude-code'),
      'managed-{mcp,settings}.json',
    ],
    ['cursor', join(home, '.cursor'), '{mcp,permissions}.json'],
    ['vscode', app, `${EDITORS}/User/{mcp,settings}.json`],
    ['vscode', app, `${EDITORS}/User/profiles/*/{mcp,settings}.json`],
    ['windsurf', join(home, '.codeium', 'windsurf'), 'mcp_config.json'],
    ['windsurf', join(on(roaming, xdg, xdg), 'devin'), 'mcp_config.json'],
    ['codex', env.CODEX_HOME || join(home, '.codex'), 'config.toml'],
    ['gemini', join(home, '.gemini'), 'settings.json'],
    [
      'gemini',
      on(join(programData, 'gemini-cli'), `${shared}/GeminiCli`, '/etc/gemini-cli'),
      '{settings,system-defaults}.json',
    ],
    ['zed', on(join(roaming, 'Zed'), join(home, '.config', 'zed'), join(xdg, 'zed')), 'settings.json'],
    ['cline', app, `${EXTENSION_STORAGE}/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`],
    ['cline', join(home, '.cline', 'data', 'settings'), 'cline_mcp_settings.json'],
    ['roo', app, `${EXTENSION_STORAGE}/rooveterinaryinc.roo-cline/settings/mcp_settings.json`],
    ['continue', join(home, '.continue'), 'config.{yaml,yml}'],
    ['continue', join(home, '.continue', 'mcpServers'), '*.{yaml,yml,json}'],
    [
      'goose',
      on(join(roaming, 'Block', 'goose', 'config'), join(xdg, 'goose'), join(xdg, 'goose')),
      '{config,permission}.yaml',
    ],
    ['opencode', join(xdg, 'opencode'), 'opencode.{json,jsonc}'],
    ['kiro', join(home, '.kiro', 'settings'), 'mcp.json'],
    ['kiro', join(home, '.kiro', 'agents'), '*.json'],
    ['jetbrains', join(home, '.junie', 'mcp'), 'mcp.json'],
    ['jetbrains', join(home, '.junie'), 'allowlist.json'],
    ['copilot-cli', env.COPILOT_HOME || join(home, '.copilot'), 'mcp-config.json'],
  ];
  if (platform === 'win32') {
    // An MSIX package gets a private copy of AppData.
    const packages = join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Packages');
    rows.push(['claude-desktop', packages, 'Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json']);
  }
  return rows.map(([client, folder, pattern]) => ({ client, folder, pattern }));
}
