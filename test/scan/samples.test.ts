import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { scan } from '../../src/scan/index.js';
import { SCAN_CHECKS } from '../../src/scan/registry.js';
import { errorsOf, failuresOf, scanFile } from './support.js';

const SAMPLES = fileURLToPath(new URL('../fixtures/files/configs', import.meta.url));
const { files } = JSON.parse(readFileSync(join(SAMPLES, 'expected.json'), 'utf8'));

const essentials = ({ servers }) =>
  servers.map(({ name, transport, bridgesTo, project, disabled, autoApprove }) => ({
    name,
    transport,
    bridgesTo,
    project,
    disabled,
    autoApprove,
  }));

describe.each(Object.entries(files))('%s', (path, expected) => {
  const text = readFileSync(join(SAMPLES, path), 'utf8')
    .replace(/^\ufeff/, '')
    .replaceAll('\r', '');

  it('reads as expected, with no false alarm', async () => {
    const report = await scan({ paths: [join(SAMPLES, path)] });
    expect(essentials(report)).toEqual(expected.servers);
    expect(new Set(report.servers.map(({ client }) => client))).toEqual(new Set([expected.client]));
    const blanket = { gemini: ['auto-approve medium'], opencode: ['auto-approve low'] };
    expect(failuresOf(report)).toEqual(blanket[expected.client] ?? []);
    expect(errorsOf(report)).toEqual([]);
    expect(report.notes.map(({ message }) => message)).toEqual(
      expected.client === 'claude-desktop' ? [expect.stringContaining('byte order mark')] : [],
    );
    expect(new Set(report.results.map(({ check }) => check))).toEqual(
      new Set(SCAN_CHECKS.map(({ id }) => id)),
    );
  });

  it('reads the same as Windows saves it', async () => {
    const report = await scanFile(path, Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
    expect(essentials(report)).toEqual(expected.servers);
  });

  it('is recognised by its shape under any name', async () => {
    const { servers } = await scanFile('copy.txt', text);
    expect(servers.map(({ name }) => name)).toEqual(expected.servers.map(({ name }) => name));
  });
});

it('finds every sample in the folder, and nothing else', async () => {
  const report = await scan({ paths: [SAMPLES] });
  expect(report.servers).toHaveLength(Object.values(files).flatMap(({ servers }) => servers).length);
  expect(errorsOf(report)).toEqual([]);
});

it('says what each server is and what it is given', async () => {
  const { servers } = await scan({
    paths: ['claude-desktop', 'roo', 'codex', 'kiro'].map((name) => join(SAMPLES, name)),
  });
  const byName = Object.fromEntries(servers.map((server) => [server.name, server]));
  expect(byName.files).toMatchObject({
    package: { ecosystem: 'npm', name: '@modelcontextprotocol/server-filesystem', version: '2026.8.31' },
    receives: ['C:\\Users\\sam\\Team Notes'],
    location: { line: 4, column: 5 },
  });
  expect(byName.tracker).toMatchObject({
    package: { ecosystem: 'oci', name: 'registry.example.com/tracker-mcp', version: '2.3.1' },
    receives: ['TRACKER_TOKEN'],
  });
  expect(byName.runbooks.package).toEqual({ ecosystem: 'pypi', name: 'team-runbooks', version: '0.9.2' });
  expect(byName['team-docs'].receives).toEqual(['X-Team', 'Authorization', 'DOCS_TOKEN']);
  expect(byName.reports.target).toBe('"C:\\Tools\\Report Server\\reports.exe"');
});
