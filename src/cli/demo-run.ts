import { audit } from '../audit/audit.js';
import type { Report } from '../findings/report.js';
import { parseConfig } from '../guard/config/load.js';
import { startGuard } from '../guard/server.js';
import type { Flaw } from '../lab/flaws.js';
import { startLab } from '../lab/lab.js';
import type { Work } from './long-work.js';

const FLAWS: Flaw[] = [
  'session-id-predictable',
  'session-owner-post',
  'session-owner-stream',
  'handle-key-collision',
  'session-unbounded',
  'tool-poisoning',
];
/** Past the guard's default of 200 for each user, and still a matter of a second. */
const SESSIONS = 256;

const HANDLES = {
  note: {
    created: [{ tool: 'create_note', field: 'note_id' }],
    used: [
      { tool: 'read_note', argument: 'note_id' },
      { tool: 'update_note', argument: 'note_id' },
    ],
  },
};

export interface Demo {
  /** The checks that the lab server is built to fail. */
  planted: readonly string[];
  before: Report;
  after: Report;
}

/** Audits one flawed server twice, with the same tokens and settings: directly, and through the guard. */
export async function runDemo({ signal, onProgress }: Work): Promise<Demo> {
  const lab = await startLab({ flaws: FLAWS });
  const auditAt = (target: string, name: string): Promise<Report> =>
    audit({
      target,
      signal,
      direct: true,
      tokens: lab.tokens,
      calls: [{ name: 'create_note' }, { name: 'read_note' }],
      load: true,
      maxSessions: SESSIONS,
      only: FLAWS,
      onProgress: (message) => onProgress(`${name}: ${message}`),
    });
  try {
    const before = await auditAt(lab.url, 'Without the guard');
    const guard = await startGuard(
      parseConfig({
        listen: '127.0.0.1:0',
        // The server goes on checking the same tokens, so it really is unchanged.
        upstream: { url: lab.url, token: 'forward' },
        auth: { issuer: lab.issuer.url, audience: lab.url },
        handles: HANDLES,
        store: 'memory',
        log: { level: 'silent' },
      }),
    );
    const after = await auditAt(guard.url, 'Behind the guard').finally(() => guard.close());
    return { planted: FLAWS, before, after };
  } finally {
    await lab.close();
  }
}
