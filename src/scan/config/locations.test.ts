import { describe, expect, it } from 'vitest';
import { CLIENTS, clientAt } from './clients.js';
import { installedLocations } from './locations.js';

const MACHINES = {
  linux: { platform: 'linux', home: '/home/sam', env: {} },
  darwin: { platform: 'darwin', home: '/Users/sam', env: {} },
  win32: { platform: 'win32', home: 'C:\\Users\\sam', env: { APPDATA: 'D:\\Roaming' } },
};

/** One path that the pattern of each location matches. */
const examples = (machine) =>
  installedLocations(machine).map(({ client, folder, pattern }) => ({
    client,
    path: `${folder}/${pattern.replace(/\{([^,}]*)[^}]*\}/g, '$1').replaceAll('*', 'x')}`,
  }));

describe('installedLocations', () => {
  it.each([
    ['linux', '/home/sam/.config/Claude/claude_desktop_config.json'],
    ['linux', '/etc/claude-code/managed-mcp.json'],
    ['darwin', '/Users/sam/Library/Application Support/Code/User/mcp.json'],
    ['darwin', '/Users/sam/.config/zed/settings.json'],
    ['darwin', '/Library/Application Support/GeminiCli/settings.json'],
    ['win32', 'D:\\Roaming\\Block\\goose\\config/config.yaml'],
    ['win32', 'C:\\Users\\sam\\.config\\opencode/opencode.json'],
    [
      'win32',
      'C:\\Users\\sam\\AppData\\Local\\Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json',
    ],
  ])('on %s includes %s', (platform, path) => {
    expect(examples(MACHINES[platform]).map((example) => example.path)).toContain(path);
  });

  it.each(Object.keys(MACHINES))('covers every client on %s, at paths that name it', (platform) => {
    const found = examples(MACHINES[platform]);
    expect(new Set([...found.map(({ client }) => client), 'unknown'])).toEqual(new Set(Object.keys(CLIENTS)));
    expect(found.filter(({ client, path }) => clientAt(path)?.client !== client)).toEqual([]);
  });

  it('follows the variables that move a config', () => {
    const env = { CODEX_HOME: '/a', COPILOT_HOME: '/b', XDG_CONFIG_HOME: '/c' };
    expect(examples({ ...MACHINES.linux, env }).map(({ path }) => path)).toEqual(
      expect.arrayContaining(['/a/config.toml', '/b/mcp-config.json', '/c/goose/config.yaml']),
    );
  });
});
