import { redactSecrets } from '../../../analysis/secrets/index.js';
import { clip } from '../../../base/visible.js';
import { fail, notApplicable, pass, skipped, type Verdict } from '../../../findings/check.js';
import type { Evidence } from '../../../findings/evidence.js';
import type { Severity } from '../../../findings/result.js';
import type { CodeFacts } from '../facts.js';
import { codeOf, type Step } from '../flow/frame.js';
import type { Site } from '../flow/value.js';
import { servesHttp } from '../serving.js';
import type { Node } from '../syntax/node.js';

export const BEST_PRACTICES =
  'https://modelcontextprotocol.io/specification/2025-11-25/basic/security_best_practices';

export interface Finding {
  step: Step;
  /** The place to change, where that is not the step. */
  at?: Site & { within: Node };
  /** What the finding is about: an argument, a table or a variable. */
  about: string;
  message: string;
  severity?: Severity;
  /** One fix covers the function or the file, so only its first finding about the thing is reported. */
  once?: 'function' | 'file';
}

function quote(label: string, site: Site, max: number): Evidence {
  const { file, line } = site.file.locate(site.node.start);
  const code = redactSecrets(codeOf(site).slice(0, 2000)).replace(/\s+/g, ' ');
  return { kind: 'text', label: `${label} (${file}:${line})`, text: clip(code, max) };
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** In a chain of calls over several lines, the last call is the one that is meant. */
function startOf({ file, node }: Site): number {
  if (node.kind !== 'call' || node.callee.kind !== 'member') return node.start;
  const { end, name } = node.callee;
  return file.code.slice(node.start, end).includes('\n') ? end - name.length : node.start;
}

/** A function may be reached in many ways, and each place in it is reported once. */
function failures(findings: readonly Finding[]): Verdict[] {
  const seen = new Set<string>();
  const inOrder = findings
    .map((finding) => ({ ...finding, step: { ...finding.step, ...finding.at } }))
    .sort((a, b) => compare(a.step.file.path, b.step.file.path) || a.step.node.start - b.step.node.start);
  return inOrder.flatMap(({ step, about, message, severity, once }) => {
    const { file, node, within, run } = step;
    const keys = [node.start, ...(once ? [`${once === 'file' ? '' : within.start} ${about}`] : [])].map(
      (key) => `${file.path}\0${key}`,
    );
    if (keys.some((key) => seen.has(key))) return [];
    for (const key of keys) seen.add(key);
    const named =
      run.tool?.node.kind === 'call' && within === run.entry.node ? run.tool.node.args[0] : undefined;
    const place = (named?.kind === 'literal' && named.text) || (within.kind === 'function' && within.name);
    return fail(message, {
      severity,
      subject: place ? `${place}: ${about}` : about,
      location: file.locate(startOf(step)),
      evidence: [
        quote('The code', step, 200),
        ...(run.tool && within !== run.entry.node ? [quote('Reached from', run.tool, 80)] : []),
      ],
    });
  });
}

const NO_SOURCE = 'No source of an MCP server was read.';

/** The verdicts of a check that looks at what tools do. */
export function judgeHandlers(
  { files, flow }: CodeFacts,
  findings: readonly Finding[],
  clean: string,
): Verdict | Verdict[] {
  if (findings.length > 0) return failures(findings);
  if (files.length === 0) return notApplicable(NO_SOURCE);
  return flow.handlers > 0
    ? pass(`${clean} Handlers read: ${flow.handlers}.`)
    : skipped('No tool handler was recognised in the source.', 'Test the running server with `audit`.');
}

/** The verdicts of a check that looks at how a server takes HTTP requests. */
export function judgeHttp(
  { files }: CodeFacts,
  findings: readonly Finding[],
  clean: string,
): Verdict | Verdict[] {
  if (findings.length > 0) return failures(findings);
  if (files.length === 0) return notApplicable(NO_SOURCE);
  return files.some(servesHttp) ? pass(clean) : notApplicable('The source shows no MCP server over HTTP.');
}
