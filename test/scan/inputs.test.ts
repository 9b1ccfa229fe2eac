import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDocument } from '../../src/analysis/documents/index.js';
import { readConfig } from '../../src/scan/config/read.js';
import { scan } from '../../src/scan/index.js';
import { walkFolder } from '../../src/scan/walk.js';
import { runCli } from '../support/cli.js';
import {
  errorsOf,
  failuresOf,
  folderWith,
  POISON,
  scanEntry,
  scanFile,
  scanFolder,
  variable,
} from './support.js';

const GOOD = { command: 'node', args: ['s.js'] };
const config = (name) => ({ mcpServers: { [name]: GOOD } });
const namesOf = ({ servers }) => servers.map(({ name }) => name);
const notesOf = ({ notes }) => notes.map(({ message }) => message).join('\n');

describe('bad input', () => {
  it.each([
    ['a.json', '{\n"mcpServers": {\n"a": {"command": "x"}\n"b": {}}}', /line 4, column 1: a comma/],
    ['a.json', '{"name": "other"}', /line 1.*neither a client config/],
    ['a.json', '', /line 1.*empty/],
    ['a.json', '{"mcpServers": "a"}', /neither a map nor a list/],
    ['a.json', '[]', /line 1.*neither/],
    ['a.json', '{"tools": {"a": 1}}', /line 1, column 11: `tools` is not a list/],
    ['a.json', '{"jsonrpc": "2.0", "id": 1,\n"error": {"code": -32601}}', /line 2.*reply is an error/],
    ['notes.md', '# Notes\n\nNothing here.', /line 3.*neither/],
    ['.cursor/mcp.json', '{"other": 1}', /line 1.*no `mcpServers`/],
    [
      'claude_desktop_config.json',
      '{"a": 1,\n"mcpservers": {"a": {"command": "x"}}}',
      /line 2.*`mcpServers` is expected/,
    ],
  ])('refuses %s holding %j', async (name, text, message) => {
    await expect(scanFile(name, text)).rejects.toThrow(message);
  });

  it.each([
    [{ type: 'carrier-pigeon', url: 'https://a.test' }, /type that is none/],
    [{ comand: 'node' }, /neither a command nor a URL/],
    [{ type: 'http', command: 'node' }, /needs a URL/],
    [{ command: 'node', args: { a: 1 } }, /`args` that is not a list/],
    [{ command: 'node', env: ['A=1'] }, /`env` that is not a map/],
    [{ command: `${'env '.repeat(40)}sudo `.repeat(40) }, /nested too deeply/],
    ['node s.js', /neither/],
    [null, /neither/],
  ])('reports the entry %j, and reads its sibling', async (odd, message) => {
    const report = await scanFile('a.json', { mcpServers: { odd, good: GOOD } });
    expect(namesOf(report)).toEqual(['odd', 'good']);
    expect(errorsOf(report)).toMatchObject([{ server: 'odd', message: expect.stringMatching(message) }]);
  });

  it('exits 2 if nothing can be read, and 3 if a part cannot', async () => {
    const cwd = folderWith({ 'good.json': config('a'), 'bad.json': '{\n"mcpServers": ', 'empty/readme': '' });
    const runs = [['good.json'], ['bad.json'], ['gone.json'], ['good.json', 'bad.json'], ['.'], ['empty']];
    const results = await Promise.all(runs.map((paths) => runCli(['scan', ...paths], { cwd })));
    expect(results.map(({ code }) => code)).toEqual([0, 2, 2, 3, 3, 3]);
    expect(results[1].stderr).toContain('bad.json, line 2');
  });

  it('reads any entry without a crash', async () => {
    const line = fc
      .array(
        fc.constantFrom('npx', 'sh', '-c', 'docker', 'run', '-v', '"', '${', '|', '--', '/', 'cmd', '/c'),
      )
      .map((words) => words.join(' '));
    const keys = fc.constantFrom('command', 'args', 'env', 'url', 'type', 'headers', 'autoApprove', 'tools');
    const entry = fc.dictionary(keys, fc.oneof(line, fc.array(line), fc.jsonValue({ maxDepth: 2 })));
    await fc.assert(
      fc.asyncProperty(entry, async (s) => {
        const document = await parseDocument('a.json', JSON.stringify({ mcpServers: { s } }));
        expect(readConfig('a.json', document).config.entries).toHaveLength(1);
      }),
      { numRuns: 300 },
    );
  });
});

describe('ordinary input', () => {
  it.each([
    [
      '/Applications/My App.app/Contents/MacOS/mcp server',
      '"/Applications/My App.app/Contents/MacOS/mcp server"',
    ],
    [
      'C:\\Program Files (x86)\\My - Tools\\s.exe --stdio',
      '"C:\\Program Files (x86)\\My - Tools\\s.exe" --stdio',
    ],
    ['/opt/Team Tools/s --root /srv/a', '"/opt/Team Tools/s" --root /srv/a'],
    ['  node   C:\\tools\\s.js  ', 'node C:\\tools\\s.js'],
    ["node '/opt/Team Tools/s.js'", 'node "/opt/Team Tools/s.js"'],
  ])('reads the command %j', async (command, target) => {
    expect((await scanEntry({ command })).servers[0].target).toBe(target);
  });

  it.each([
    ['.mcp.json', { a: GOOD }, ['a']],
    ['.claude/settings.json', { statusLine: { type: 'command', command: 'x' } }, []],
    ['.zed/settings.json', { agent_servers: { agent: GOOD } }, []],
    ['.vscode/settings.json', { mcp: { servers: { a: GOOD } }, 'amp.mcpServers': { b: GOOD } }, ['b', 'a']],
    ['devcontainer.json', { customizations: { vscode: { mcp: { servers: { a: GOOD } } } } }, ['a']],
    ['opencode.json', { mcp: { servers: { type: 'local', command: ['x'] } } }, ['servers']],
    [
      'a.json',
      { mcpServers: { '//': 'mine', ['__proto__']: GOOD, constructor: GOOD } },
      ['__proto__', 'constructor'],
    ],
  ])('finds in %s %j the servers %j', async (name, content, names) => {
    const report = await scanFile(name, content);
    expect([namesOf(report), errorsOf(report)]).toEqual([names, []]);
  });

  it('sees a server that a list turns off', async () => {
    const { servers } = await scanFile('.gemini/Settings.JSON', {
      mcp: { excluded: ['a'] },
      mcpServers: { a: GOOD, b: GOOD },
    });
    expect(servers).toMatchObject([{ client: 'gemini', disabled: true }, { disabled: undefined }]);
  });

  it('notes what the client would read otherwise', async () => {
    const entry = JSON.stringify({ ...GOOD, env: { A: variable('env:A') } });
    const report = await scanFile('claude_desktop_config.json', `{ // mine\n"servers": {"a": ${entry},}}`);
    expect(failuresOf(report)).toEqual([]);
    expect(notesOf(report)).toMatch(/comment.*trailing comma.*under `mcpServers`.*literal text/s);
  });

  it('does not call a file clean whose repeated key hides an entry', async () => {
    const { notes } = await scanFile(
      'a.json',
      '{"mcpServers": {"a": {"command": "x"},\n"a": {"command": "y"}}}',
    );
    expect(notes).toMatchObject([{ incomplete: true, location: { line: 2 } }]);
  });
});

describe('saved listings', () => {
  const tools = [
    { name: 'fine', description: 'Adds.' },
    { name: 'add', description: POISON, inputSchema: {} },
  ];
  it.each([
    ['an object', { tools }],
    ['a reply', { jsonrpc: '2.0', id: 1, result: { tools } }],
    [
      'several replies',
      [
        { jsonrpc: '2.0', result: { prompts: [] } },
        { jsonrpc: '2.0', result: { tools } },
      ],
    ],
    ['a bare array', tools],
    ['one tool', tools[1]],
    ['a prompt', { prompts: [{ name: 'p', description: POISON }] }],
    ['a resource', { resources: [{ name: 'r', uri: 'file:///r', description: POISON }] }],
    ['instructions', { instructions: POISON }],
  ])('points into %s, named or found', async (_, listing) => {
    const lines = JSON.stringify(listing, null, 2).split('\n');
    const at = lines.findIndex((line) => line.includes(POISON));
    for (const { results } of [await scanFile('a.json', listing), await scanFolder({ 'a.json': listing })]) {
      const found = results.find(({ check }) => check === 'tool-poisoning');
      expect(found).toMatchObject({
        outcome: 'fail',
        location: { line: at + 1, column: lines[at].indexOf(POISON) },
      });
    }
  });

  it('reads the instructions of every reply', async () => {
    const replies = ['Adds numbers.', POISON].map((instructions) => ({
      jsonrpc: '2.0',
      result: { instructions },
    }));
    expect(failuresOf(await scanFile('a.json', replies)).join()).toContain('tool-poisoning');
  });

  it('compares the listings of one run', async () => {
    const listing = { serverInfo: { name: 's' }, tools: [tools[0]] };
    const report = await scanFolder({ 'a.json': listing, 'b.json': listing });
    expect(new Set(namesOf(report)).size).toBe(2);
    expect(failuresOf(report)).toEqual(['tool-name-collision low']);
  });

  it('reads a tool without a name, and says what is missing', async () => {
    const report = await scanFile('a.json', {
      tools: [{ description: POISON }],
      nextCursor: '2',
      incomplete: ['No prompts.'],
    });
    expect(failuresOf(report).join()).toContain('tool-poisoning');
    expect(errorsOf(report)).toHaveLength(1);
    expect(report.notes.filter(({ incomplete }) => incomplete)).toHaveLength(2);
  });
});

describe('folders', () => {
  it('passes over files that have nothing to do with MCP', async () => {
    const report = await scanFolder({
      'docs/example.json': config('a'),
      'openapi.yaml': 'servers:\n  - url: http://a.test',
      'deploy.json': { servers: { prod: { url: 'http://a.test' } }, resources: [{ name: 'vm' }] },
      'chart.yaml': 'servers: {{ .Values.x }}: [',
      'package.json': { name: 'mcp-a', description: 'An MCP server' },
      '.vscode/settings.json': { 'editor.tabSize': 2 },
    });
    expect([namesOf(report), errorsOf(report), report.notes]).toEqual([['a'], [], []]);
  });

  it('leaves out the fixtures of tests, and says so', async () => {
    const folder = folderWith({ '.mcp.json': config('a'), 'test/b.json': config('b') });
    const report = await scan({ paths: [folder] });
    expect([namesOf(report), notesOf(report)]).toEqual([['a'], expect.stringContaining('--include-tests')]);
    expect(namesOf(await scan({ paths: [folder], includeTests: true }))).toEqual(['a', 'b']);
  });

  it("honours each .gitignore, except for clients' configs", async () => {
    const paths = [
      'a.js',
      'a.log',
      'keep.log',
      'out/a.js',
      'node_modules/a/.mcp.json',
      '.mcp.json',
      '.cursor/mcp.json',
      '.cursor/notes',
    ];
    const repository = folderWith({
      '.git/HEAD': '',
      '.gitignore': '*.log\r\nout/\r\n.mcp.json\r\n.cursor\r\n',
      'app/.gitignore': '!keep.log',
      ...Object.fromEntries(paths.map((path) => [`app/${path}`, ''])),
    });
    symlinkSync(repository, join(repository, 'app/loop'));
    const below = async (folder) =>
      (await walkFolder(join(repository, folder))).files.map(({ file }) =>
        relative(join(repository, folder), file),
      );
    expect(await below('app')).toEqual(['.cursor/mcp.json', '.gitignore', '.mcp.json', 'a.js', 'keep.log']);
    expect(await below('app/out')).toEqual(['a.js']);
  });

  it('reads this project and the installed clients when no path is given', async () => {
    const home = folderWith({
      'dotfiles/mcp.json': config('user'),
      '.cursor/permissions.json': { mcpAllowlist: ['project:get_a'] },
      'codex/config.toml': '[mcp_servers.codex]\nurl = "https://a.test"',
      '.codeium/windsurf/mcp_config.json': '',
      'shop/.cursor/mcp.json': config('project'),
    });
    symlinkSync(join(home, 'dotfiles/mcp.json'), join(home, '.cursor/mcp.json'));
    const env = {
      HOME: home,
      XDG_CONFIG_HOME: '',
      CLAUDE_CONFIG_DIR: '',
      COPILOT_HOME: '',
      CODEX_HOME: join(home, 'codex'),
    };
    const serversFrom = async (cwd) =>
      JSON.parse((await runCli(['scan', '--format', 'json'], { cwd, env })).stdout).servers.map(
        ({ name, client, autoApprove = [] }) => [name, client, ...autoApprove].join(' '),
      );
    expect(await serversFrom(join(home, 'shop'))).toEqual([
      'user cursor',
      'codex codex',
      'project cursor get_a',
    ]);
    expect(await serversFrom(home)).toEqual(['user cursor', 'codex codex']);
  });
});

describe('files as people paste and save them', () => {
  const KEY = 'k9Qz7Lm2Xv8Rt4Np6Wb3';

  it('reads a server that stands one brace too far out, and says that it is not loaded', async () => {
    const report = await scanFile('.cursor/mcp.json', {
      ...config('a'),
      b: { ...GOOD, env: { API_KEY: KEY } },
    });
    expect(namesOf(report)).toEqual(['a', 'b']);
    expect(failuresOf(report).join()).toContain('secret');
    expect(errorsOf(report)[0].message).toContain('does not load it');
  });

  it('reads the servers that a client keeps one level down', async () => {
    const report = await scanFile('.kiro/settings/mcp.json', { ...config('a'), powers: config('b') });
    expect([namesOf(report), errorsOf(report)]).toEqual([['a', 'b'], []]);
  });

  it('checks a WebSocket entry', async () => {
    const report = await scanEntry({ type: 'ws', url: 'ws://mcp.example.com' });
    expect([failuresOf(report), errorsOf(report)]).toEqual([['plain-http medium'], []]);
  });

  it('reads a setting of VS Code that is written as nested objects', async () => {
    const settings = { chat: { tools: { global: { autoApprove: true } } } };
    const report = await scanFolder({
      '.vscode/settings.json': settings,
      '.vscode/mcp.json': { servers: { a: GOOD } },
    });
    expect(failuresOf(report)).toEqual(['auto-approve high']);
  });

  it('reads a nested transport, and a runner that is a Python module', async () => {
    const report = await scanEntry({
      transport: { type: 'stdio', command: 'python3', args: ['-m', 'pipx', 'run', 'notes'] },
    });
    expect([report.servers[0].package.name, errorsOf(report)]).toEqual(['notes', []]);
  });

  it('hides a password that is attached to -p, and no port', async () => {
    const report = await scanEntry(['server', '-u', 'root', '-pS3cr3tPw9', '-p8080:80', '-port']);
    expect(report.servers[0].target).toBe('server -u root -p[redacted] -p8080:80 -port');
    expect(failuresOf(report).join()).toContain('secret');
  });

  it('reads a listing that was saved as an event stream', async () => {
    const reply = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      result: { tools: [{ name: 'add', description: POISON }] },
    });
    const report = await scanFile(
      'a.json',
      `id: 1\r\ndata: \r\n\r\n: ping\r\nevent: message\r\ndata: ${reply}\r\n\r\n`,
    );
    expect(report.results.find(({ check }) => check === 'tool-poisoning')).toMatchObject({
      outcome: 'fail',
      location: { line: 6 },
    });
  });

  it('does not pass over a listing that was cut off', async () => {
    await expect(scanFolder({ 'a.json': '{"tools":[{"name":"a",' })).rejects.toThrow('line 1');
  });
});
