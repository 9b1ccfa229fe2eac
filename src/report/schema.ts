import { z } from 'zod';
import type { Family } from '../findings/check.js';
import type { Actor } from '../findings/evidence.js';
import { OUTCOMES, SEVERITIES } from '../findings/result.js';
import { FINGERPRINT } from './fingerprint.js';
import type { ReviewedReport } from './reviewed.js';
import { ACTORS, FAMILIES } from './wording.js';

const text = z.string();
const texts = z.array(text);
const severity = z.enum(SEVERITIES);
const actor = z.enum(Object.keys(ACTORS) as Actor[]).describe('Whose credentials were used.');
const headers = z.record(text, text).optional();

const location = z
  .object({ file: text, line: z.int().min(1), column: z.int().min(1) })
  .meta({ id: 'location', description: 'Lines and columns count from 1.' });

const evidence = z
  .discriminatedUnion('kind', [
    z.object({
      kind: z.literal('exchange'),
      label: text,
      actor,
      request: z.object({ method: text, url: text.optional(), headers, body: text.optional() }),
      response: z.object({ status: z.int().optional(), headers, body: text.optional() }).optional(),
      failure: text.optional().describe('Why there is no response, or only part of one.'),
    }),
    z.object({ kind: z.literal('text'), label: text, text, actor: actor.optional() }),
    z.object({
      kind: z.literal('samples'),
      label: text,
      points: z
        .array(z.number().min(0).max(1))
        .describe('Sampled ids in order, each as its place in their range.'),
    }),
    z.object({
      kind: z.literal('diff'),
      label: text,
      parts: z.array(z.object({ change: z.enum(['same', 'added', 'removed']), text })),
    }),
  ])
  .meta({
    id: 'evidence',
    description: 'Tokens, secrets and live ids are redacted, and long bodies are cut.',
  });

const result = z
  .object({
    check: text.describe('The id of an entry in checks.'),
    outcome: z.enum(OUTCOMES),
    severity: severity.describe('info for every outcome but fail.'),
    server: text.optional().describe('The name of an entry in servers.'),
    subject: text.describe('What was judged: an endpoint, a tool, a config entry.'),
    message: text,
    enable: text.optional().describe('On a skipped result, what would let the check run.'),
    evidence: z.array(evidence),
    digest: text.optional().describe('A hash of all that was judged, where the evidence quotes only a part.'),
    location: location.optional(),
    fingerprint: text.regex(FINGERPRINT).optional().describe('Names a failure, by its content.'),
    waiver: z.object({ reason: text, expires: z.iso.date(), expired: z.boolean().optional() }).optional(),
    baseline: z.enum(['new', 'known']).optional().describe('Whether the baseline holds this failure.'),
  })
  .meta({ id: 'result' });

const server = z
  .object({
    name: text,
    transport: z.enum(['stdio', 'http', 'sse', 'auto', 'unknown']).describe('auto is remote and not stated.'),
    target: text.optional().describe('The URL or command line, redacted.'),
    version: text.optional(),
    revisions: texts.optional().describe('The protocol revisions in which the server was reached.'),
    capabilities: texts.optional(),
    client: text.optional().describe('The client in whose config the server stands.'),
    location: location.optional(),
    project: text.optional(),
    disabled: z.boolean().optional(),
    package: z.object({ ecosystem: text, name: text, version: text.optional() }).optional(),
    bridgesTo: text.optional(),
    receives: texts.optional().describe('Names of variables, headers and folders. Never their values.'),
    autoApprove: texts.optional(),
  })
  .meta({ id: 'server' });

const check = z
  .object({
    id: text,
    family: z.enum(Object.keys(FAMILIES) as Family[]),
    title: text,
    severity: severity.describe('Of a failure, unless the result names another.'),
    basis: z.enum(['must', 'should', 'hardening']),
    spec: text.optional().describe('The section of the specification.'),
    cwe: z.array(z.int()),
    advisories: texts,
    risk: text,
    method: text,
    fix: text,
  })
  .meta({ id: 'check' });

export const reportSchema = z
  .object({
    schemaVersion: z.literal(1),
    tool: z.object({ name: text, version: text }),
    command: z.enum(['audit', 'scan', 'audit-client']),
    startedAt: z.iso.datetime(),
    durationMs: z.number(),
    failOn: severity.optional().describe('The mildest failure that gives exit code 1. Default: medium.'),
    servers: z.array(server),
    results: z
      .array(result)
      .describe('Worst first. Every check that the command knows appears at least once.'),
    notes: z.array(
      z.object({
        message: text,
        incomplete: z.boolean().optional().describe('An input was read only in part.'),
        location: location.optional(),
      }),
    ),
    checks: z.array(check),
  })
  .meta({ title: 'mcp-bulwark report' }) satisfies z.ZodType<ReviewedReport>;
