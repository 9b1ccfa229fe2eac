import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PRODUCT } from '../../src/base/product.js';
import { renderTerminal } from '../../src/report/terminal/report.js';
import { runCli } from '../support/cli.js';
import {
  configWithSecrets,
  exchange,
  folderWith,
  hostileReport,
  MIXED,
  reportOf,
  result,
  skip,
} from './support.js';

const closingLine = (report) => renderTerminal(report).trimEnd().split('\n').at(-1);
const passing = result('http-cors', 'pass');

describe('the terminal report', () => {
  it('goes from the worst finding to what was not checked', () => {
    const text = renderTerminal(reportOf(MIXED, { notes: [{ message: 'A banner was skipped.' }] }));
    expect(
      text.replace(/:[0-9a-f]{20}/g, ':HASH').replace(PRODUCT.version, 'VERSION'),
    ).toMatchInlineSnapshot(`
      "mcp-bulwark audit: notes  2027-01-02 10:00 UTC, 1.2 s, mcp-bulwark VERSION
        notes  http
          Target  http://127.0.0.1:3000/mcp

      CRITICAL  tool-changed  Title of tool-changed
        my tools/list#1.json:4:7  tool add
          tool-changed says fail.
          - description:
            │ Adds two [-numbers-]{+secrets+}
          Fingerprint: tool-changed:HASH
        Fix: Fix for tool-changed.

      HIGH  session-owner-post  Title of session-owner-post
        session-owner-post says fail.
        - The owner lists tools: POST tools/list → 200 result
        - The second user posts: POST tools/list → 200 result
        - The reply reaches the owner:
          │ data: {"id":1}
        Fingerprint: session-owner-post:HASH
        Fix: Fix for session-owner-post.

      MEDIUM  session-id-predictable  Title of session-id-predictable
        session-id-predictable says fail.
        - Sampled ids:
          │ ▁▃▅▆█
        Fingerprint: session-id-predictable:HASH
        Fix: Fix for session-id-predictable.

      LOW  http-origin  Title of http-origin
        http-origin says fail.
        Fingerprint: http-origin:HASH
        Fix: Fix for http-origin.

      Ended in error
        - http-tls: http-tls says error.

      Not checked
        Add --load.
          - session-unbounded, http-body-limit: It needs more.
        Set MCP_BULWARK_FOREIGN_TOKEN.
          - auth-audience: It needs more.

      Notes
        - A banner was skipped.

      Passed: http-cors
      Not applicable: handle-owner

      Failed: 4 findings (1 critical, 1 high, 1 medium, 1 low). 1 check passed, 3 not checked, 1 ended in error.
      "
    `);
  });

  it.each([
    ['all passed', [passing], [], 'No findings. 1 check passed.'],
    [
      'a skip',
      [passing, skip('http-framing', 'Add --load.')],
      [],
      'Partly checked: no findings in what ran. 1 check passed, 1 not checked.',
    ],
    [
      'a skip in one era',
      [passing, skip('http-cors', 'Add --load.')],
      [],
      'Partly checked: no findings in what ran. 0 checks passed, 1 not checked.',
    ],
    [
      'an error',
      [passing, result('http-tls', 'error')],
      [],
      'Incomplete: this is not a clean result. 1 check passed, 1 ended in error.',
    ],
    [
      'a partial read',
      [passing],
      [{ message: 'Cut.', incomplete: true }],
      'Incomplete: this is not a clean result. 1 check passed, 1 input covered only in part.',
    ],
    ['no verdict', [result('http-tls', 'not-applicable')], [], 'Nothing was checked. 0 checks passed.'],
    [
      'a mild failure',
      [passing, result('http-tls', 'fail', { severity: 'low' })],
      [],
      '1 finding (1 low) below --fail-on medium. 1 check passed.',
    ],
  ])('closes truthfully after %s', (_, results, notes, expected) => {
    expect(closingLine(reportOf(results, { notes }))).toBe(expected);
  });

  it('shows headers, bodies and passes only when verbose', () => {
    for (const detail of ['> authorization: Bearer [redacted]', '< {"jsonrpc"', 'http-cors says pass.']) {
      expect(renderTerminal(reportOf(MIXED), { verbose: true })).toContain(detail);
      expect(renderTerminal(reportOf(MIXED))).not.toContain(detail);
    }
  });

  it('keeps both ends of a long proof', () => {
    const evidence = Array.from({ length: 9 }, (_, at) => exchange(`Step ${at}`, 'owner'));
    const text = renderTerminal(reportOf([result('http-tls', 'fail', { evidence })]));
    expect(text.match(/Step \d|\d more/g)?.join()).toBe('Step 0,Step 1,Step 2,3 more,Step 6,Step 7,Step 8');
  });

  it('names every finding that fails the run, and only counts a long tail of milder ones', () => {
    const many = (severity) =>
      Array.from({ length: 20 }, (_, at) =>
        result('tool-poisoning', 'fail', { severity, subject: `tool ${severity}${at}` }),
      );
    const text = renderTerminal(reportOf([...many('low'), ...many('high')]));
    expect(text.match(/tool high\d+/g)).toHaveLength(20);
    expect(text).toContain('20 more below --fail-on');
  });

  it.each([
    ['{"jsonrpc":"2.0","id":1,"result":{"isError":true}}', '200 tool error'],
    ['event: message\ndata: {"error":{"code":-32602,"message":"Unknown task"}}', '200 error Unknown task'],
    ['{"error":{"code":-1,"message":"Denied","data":{"result":1}}}', '200 error Denied'],
    ['{"result":{"error":"none","content":[{"te…', '200 result'],
  ])('sums up the reply %s', (body, gist) => {
    const report = reportOf([result('http-tls', 'fail', { evidence: [exchange('Step', 'owner', body)] })]);
    expect(renderTerminal(report)).toContain(`POST tools/list → ${gist}\n`);
  });

  it('stays within the width and loses no text, in colour too', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 40, max: 120 }),
        fc.string({ maxLength: 300, size: 'max' }),
        (width, text) => {
          const report = reportOf([...MIXED, result('http-bind', 'fail', { message: text, subject: text })]);
          const wrapped = stripVTControlCharacters(renderTerminal(report, { width, color: true }));
          expect(wrapped.split('\n').filter((line) => line.trimEnd().length > width)).toEqual([]);
          const letters = (output) => output.replace(/[\s│\\]/g, '');
          expect(letters(wrapped)).toBe(letters(renderTerminal(report)));
        },
      ),
    );
  });

  it('counts two columns for a wide character', () => {
    const text = renderTerminal(reportOf([result('http-tls', 'fail', { message: '漢'.repeat(30) })]), {
      width: 42,
    });
    expect(text.match(/漢+/g)?.map((row) => row.length)).toEqual([20, 10]);
  });

  it.each([false, true])('lets no text command a terminal or a CI runner (verbose: %s)', (verbose) => {
    for (const report of [hostileReport(), hostileReport('::stop-commands::x ##[error]y')]) {
      const text = renderTerminal(report, { verbose, width: 60 });
      expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
      expect(text).not.toMatch(/^\s*::|##\[/m);
    }
  });
});

describe('on stdout', () => {
  const scan = (env) =>
    runCli(['scan', 'mcp.json'], { cwd: folderWith({ 'mcp.json': configWithSecrets('db') }), env });

  it.each([
    [{ NO_COLOR: '', FORCE_COLOR: '', CI: 'true' }, false],
    [{ NO_COLOR: '', FORCE_COLOR: '1' }, true],
    [{ NO_COLOR: '1', FORCE_COLOR: '1' }, false],
  ])('colours a pipe only when asked to: %o', async (env, coloured) => {
    expect((await scan(env)).stdout.includes('\x1b[')).toBe(coloured);
  });

  it('follows COLUMNS, and lists what each server receives', async () => {
    const { stdout } = await scan({ COLUMNS: '50' });
    expect(Math.max(...stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(50);
    expect(stdout).toMatch(/Receives +DB_PASSWORD/);
  });
});
