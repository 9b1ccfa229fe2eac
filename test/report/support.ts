import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createReport } from '../../src/findings/report.js';
import { review } from '../../src/report/review.js';
import { scratchFolder } from '../support/cli.js';

export const TARGET = 'http://127.0.0.1:3000/mcp';

const FAMILIES = { session: 'sessions', handle: 'state', tool: 'definitions' };

function checkOf(id, text = '') {
  const [prefix] = id.split('-');
  return {
    id,
    family: FAMILIES[prefix] ?? prefix,
    title: `Title of ${id}${text}`,
    severity: 'high',
    basis: 'must',
    spec: 'Transports',
    cwe: [79],
    advisories: [],
    risk: `Risk of ${id}.${text}`,
    method: `Method of ${id}.`,
    fix: `Fix for ${id}.${text}`,
  };
}

export function result(check, outcome, more = {}) {
  const severity = outcome === 'fail' ? 'high' : 'info';
  return {
    check,
    outcome,
    severity,
    server: 'notes',
    subject: TARGET,
    message: `${check} says ${outcome}.`,
    evidence: [],
    ...more,
  };
}

export const skip = (check, enable) =>
  result(check, 'skipped', { enable, message: `It needs more. ${enable}` });

/** A report as a command would deliver it. */
export function reportOf(results, { policy = {}, checkText = '', ...parts } = {}) {
  const report = createReport({
    command: 'audit',
    started: new Date('2027-01-02T10:00:00Z'),
    servers: [{ name: 'notes', transport: 'http', target: TARGET }],
    notes: [],
    checks: [...new Set(results.map(({ check }) => check))].map((id) => checkOf(id, checkText)),
    results,
    ...parts,
  });
  return review({ ...report, durationMs: 1200 }, policy);
}

export function exchange(label, actor, reply = '{"jsonrpc":"2.0","id":1,"result":{"tools":[]}}') {
  return {
    kind: 'exchange',
    label,
    actor,
    request: {
      method: 'POST',
      url: TARGET,
      headers: { authorization: 'Bearer [redacted]' },
      body: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}',
    },
    response: { status: 200, headers: { 'content-type': 'application/json' }, body: reply },
  };
}

/** Every outcome, and every kind of evidence. */
export const MIXED = [
  result('http-origin', 'fail', { severity: 'low' }),
  result('session-owner-post', 'fail', {
    evidence: [
      exchange('The owner lists tools', 'owner'),
      exchange('The second user posts', 'other'),
      { kind: 'text', label: 'The reply reaches the owner', actor: 'owner', text: 'data: {"id":1}' },
    ],
  }),
  result('session-id-predictable', 'fail', {
    severity: 'medium',
    evidence: [{ kind: 'samples', label: 'Sampled ids', points: [0, 0.25, 0.5, 0.75, 1] }],
  }),
  result('tool-changed', 'fail', {
    severity: 'critical',
    subject: 'tool add',
    location: { file: 'my tools/list#1.json', line: 4, column: 7 },
    evidence: [
      {
        kind: 'diff',
        label: 'description',
        parts: [
          { change: 'same', text: 'Adds two ' },
          { change: 'removed', text: 'numbers' },
          { change: 'added', text: 'secrets' },
        ],
      },
    ],
  }),
  result('http-tls', 'error'),
  skip('session-unbounded', 'Add --load.'),
  skip('http-body-limit', 'Add --load.'),
  skip('auth-audience', 'Set MCP_BULWARK_FOREIGN_TOKEN.'),
  result('http-cors', 'pass'),
  result('handle-owner', 'not-applicable'),
];

/** Text that tries to be markup in every format at once. */
export const MARKUP =
  '</title></pre></script><script>window.broken=1</script><img src=x onerror="window.broken=1">"\' onfocus="x' +
  ']]><!-- [link](javascript:alert(1)) ![i](http://127.0.0.1:9/i) @octocat {0} # SKIP | ``` \x1b[2J\u202e\0\uffff' +
  '\n::error::injected\nok 99 - injected\n# Heading';

/** A report with `text` in every field that a server or a file can fill. */
export function hostileReport(text = MARKUP) {
  const location = { file: text, line: 1, column: 1 };
  const sent = {
    kind: 'exchange',
    label: text,
    actor: 'other',
    request: { method: text, url: text, headers: { [text]: text }, body: text },
    response: { status: 200, headers: { [text]: text }, body: text },
    failure: text,
  };
  const evidence = [
    sent,
    { kind: 'text', label: text, text, actor: 'owner' },
    { kind: 'samples', label: text, points: [0, 1] },
    { kind: 'diff', label: text, parts: ['same', 'added', 'removed'].map((change) => ({ change, text })) },
  ];
  const fields = { server: text, subject: text, message: text, evidence, location };
  const server = { name: text, transport: 'http', target: text, version: text, receives: [text], location };
  return reportOf(
    [
      result('tool-poisoning', 'fail', fields),
      result('http-tls', 'error', fields),
      result('http-origin', 'skipped', { ...fields, enable: text }),
      result('http-cors', 'pass', fields),
    ],
    { servers: [server], notes: [{ message: text, incomplete: true }], checkText: text },
  );
}

/** A scratch folder holding these files. Anything but a string is written as JSON. */
export function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files))
    writeFileSync(
      join(folder, name),
      typeof content === 'string' ? content : JSON.stringify(content, null, 2),
    );
  return folder;
}

/** A client config whose servers each hold a literal password. */
export function configWithSecrets(...names) {
  const entry = { command: 'node', args: ['server.js'], env: { DB_PASSWORD: 'vN8qLw2Zr5Tk' } };
  return { mcpServers: Object.fromEntries(names.map((name) => [name, entry])) };
}
