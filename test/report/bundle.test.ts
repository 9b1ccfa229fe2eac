import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeSource } from '../../src/report/bundle/source.js';
import { verifyBundle } from '../../src/report/bundle/verify.js';
import { writeBundle } from '../../src/report/bundle/write.js';
import { loadReport } from '../../src/report/load.js';
import { runCli, scratchFolder } from '../support/cli.js';
import { findProgram } from '../support/programs.js';
import { configWithSecrets, folderWith, MIXED, reportOf } from './support.js';

const sha256 = (data) => createHash('sha256').update(data).digest('hex');

async function savedBundle() {
  const folder = join(scratchFolder(), 'evidence');
  return { folder, digest: await writeBundle(folder, reportOf(MIXED)), file: (name) => join(folder, name) };
}

/** Edits the manifest as someone would who also takes care of its hash. */
function forge(file, change) {
  const manifest = JSON.parse(readFileSync(file('manifest.json'), 'utf8'));
  change(manifest);
  writeFileSync(file('manifest.json'), JSON.stringify(manifest));
  writeFileSync(file('manifest.sha256'), `${sha256(JSON.stringify(manifest))}  manifest.json\n`);
}

describe('a bundle', () => {
  it('holds the exchanges, and a manifest of hashes, versions and targets', async () => {
    const { file, digest } = await savedBundle();
    expect(digest).toBe(sha256(readFileSync(file('manifest.json'))));
    expect(JSON.parse(readFileSync(file('manifest.json'), 'utf8'))).toMatchObject({
      tool: { name: 'mcp-bulwark' },
      runtime: { node: process.versions.node },
      targets: [{ name: 'notes', target: 'http://127.0.0.1:3000/mcp' }],
      files: ['report.json', 'report.html', 'exchanges.txt'].map((path) => ({
        path,
        sha256: sha256(readFileSync(file(path))),
      })),
    });
    expect(readFileSync(file('exchanges.txt'), 'utf8')).toContain('> authorization: Bearer [redacted]');
  });

  it('is verified when only its report is named', async () => {
    const { file } = await savedBundle();
    expect((await loadReport(file('report.json'))).command).toBe('audit');
    appendFileSync(file('report.json'), ' ');
    await expect(loadReport(file('report.json'))).rejects.toThrow('report.json has changed');
  });

  it.each([
    [(file) => appendFileSync(file('report.json'), ' '), 'report.json has changed'],
    [(file) => rmSync(file('exchanges.txt')), 'exchanges.txt is missing'],
    [(file) => writeFileSync(file('summary.txt'), 'All fine'), 'summary.txt was added'],
    [(file) => appendFileSync(file('manifest.json'), ' '), 'manifest.json does not match'],
    [(file) => rmSync(file('manifest.sha256')), 'manifest.sha256 is missing'],
    [(file) => rmSync(file('manifest.json')), 'is not a bundle'],
    [(file) => forge(file, ({ files }) => files.shift()), 'leaves out report.json'],
    [
      (file) => forge(file, ({ files }) => Object.assign(files[1], { path: 'a/../../b' })),
      'must stay inside',
    ],
  ])('is neither verified nor read once altered (%#)', async (alter, message) => {
    const { folder, file } = await savedBundle();
    await verifyBundle(folder);
    alter(file);
    await expect(loadReport(folder)).rejects.toThrow(message);
  });

  it('shows a thorough forgery only against the digest', async () => {
    const { folder, file, digest } = await savedBundle();
    forge(file, (manifest) => Object.assign(manifest.targets[0], { name: 'production' }));
    expect((await verifyBundle(folder)).digest).not.toBe(digest);
    await expect(verifyBundle(folder, digest)).rejects.toThrow('not the one given');
  });

  it('is never replaced by a later one', async () => {
    const { folder, digest } = await savedBundle();
    await expect(writeBundle(folder, reportOf([]))).rejects.toThrow('is not empty');
    expect((await verifyBundle(folder)).digest).toBe(digest);
  });

  it('is saved, verified and rendered again from the command line', async () => {
    const cwd = folderWith({ 'mcp.json': configWithSecrets('db') });
    const cli = (...args) => runCli(args, { cwd });
    const run = await cli('scan', 'mcp.json', '--bundle', 'evidence/', '--bundle-source', '.');
    const verify = () =>
      cli('report', 'verify', 'evidence', '--source', '.', '--digest', /[0-9a-f]{64}/.exec(run.stderr)[0]);
    expect(await verify()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 file, all the same in .'),
    });

    writeFileSync(join(cwd, 'mcp.json'), '{}');
    expect(await verify()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('mcp.json has changed'),
    });
    expect(await cli('report', 'render', 'evidence', '-o', 'again.html')).toMatchObject({
      code: 0,
      stdout: run.stdout,
    });
    expect(readFileSync(join(cwd, 'again.html'))).toEqual(readFileSync(join(cwd, 'evidence/report.html')));
    expect((await cli('report', 'render', 'evidence', '-o', 'evidence/report.html')).code).toBe(2);
  });

  it.skipIf(!findProgram('git'))('records the commit and the tracked files of a repository', async () => {
    const cwd = folderWith({ 'sérver.js': 'code', '.gitignore': '.env', '.env': 'secret' });
    const identity = [
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
    ];
    const git = (...args) =>
      execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First']]) git(...args);
    expect(await describeSource(cwd)).toEqual({
      commit: git('rev-parse', 'HEAD'),
      dirty: false,
      files: [
        { path: '.gitignore', sha256: sha256('.env') },
        { path: 'sérver.js', sha256: sha256('code') },
      ],
    });
    writeFileSync(join(cwd, 'sérver.js'), 'other code');
    expect((await describeSource(cwd)).dirty).toBe(true);
  });
});
