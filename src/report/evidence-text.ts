import { isObject, tryParseJson } from '../base/json.js';
import { clip } from '../base/visible.js';
import type { DiffEvidence, Evidence, ExchangeEvidence, SamplesEvidence } from '../findings/evidence.js';
import { ACTORS } from './wording.js';

/** A body may be clipped or framed as SSE, so a field is looked for instead of parsed. */
function fieldOf(body: string | undefined, name: string): string | undefined {
  return new RegExp(`"${name}"\\s*:\\s*"([^"\\\\]{1,100})`).exec(body ?? '')?.[1];
}

/** @example 'POST tools/call read_note' */
export function requestGist({ request }: ExchangeEvidence): string {
  const message = tryParseJson(request.body ?? '');
  const rpc = fieldOf(request.body, 'method');
  const name = isObject(message) && isObject(message.params) ? message.params.name : undefined;
  const words = [request.method, rpc !== request.method && rpc, typeof name === 'string' && clip(name, 60)];
  return words.filter(Boolean).join(' ');
}

/** Servers also refuse with 200, so the status comes with what the body says. */
export function replyGist({ response, failure }: ExchangeEvidence): string {
  const body = response?.body ?? '';
  let said = /"(result|error)"\s*:/.exec(body)?.[1];
  if (said === 'error') said += ` ${fieldOf(body, 'message') ?? fieldOf(body, 'error') ?? ''}`;
  else if (/"isError"\s*:\s*true/.test(body)) said = 'tool error';
  const words = [response?.status, said?.trim(), failure && `(${failure})`].filter(Boolean);
  return words.join(' ') || (response ? 'reply' : 'no reply');
}

function messageLines(first: string, headers: Record<string, string> = {}, body?: string): string[] {
  return [
    ...(first ? [first] : []),
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    ...(body ? [...(first ? [''] : []), ...linesOf(body)] : []),
  ];
}

export function linesOf(text: string): string[] {
  return text.split(/\r?\n/);
}

export function requestLines({ request: { method, url, headers, body } }: ExchangeEvidence): string[] {
  return messageLines(url ? `${method} ${url}` : method, headers, body);
}

export function replyLines({ response, failure }: ExchangeEvidence): string[] {
  const status = response?.status ? `HTTP ${response.status}` : '';
  const lines = messageLines(status, response?.headers, response?.body);
  return failure || lines.length === 0 ? [...lines, `(${failure ?? 'no reply'})`] : lines;
}

const BARS = '▁▂▃▄▅▆▇█';

/** The first samples as bars: a ramp for a counter or a clock, noise for random ids. */
function sparkline({ points }: SamplesEvidence): string {
  const bar = (point: number): string => BARS.charAt(Math.round(point * (BARS.length - 1)));
  return points.slice(0, 64).map(bar).join('');
}

/** The marks of `git diff --word-diff`, which need no colour. */
export function markedPart({ change, text }: DiffEvidence['parts'][number]): string {
  return { same: text, added: `{+${text}+}`, removed: `[-${text}-]` }[change];
}

export function captionOf(evidence: Evidence): string {
  return 'actor' in evidence && evidence.actor
    ? `${evidence.label} [${ACTORS[evidence.actor]}]`
    : evidence.label;
}

/** All of a piece of evidence as plain lines, not yet escaped. */
export function evidenceLines(evidence: Evidence): string[] {
  switch (evidence.kind) {
    case 'exchange':
      return [
        ...requestLines(evidence).map((line) => `> ${line}`),
        ...replyLines(evidence).map((line) => `< ${line}`),
      ];
    case 'text':
      return linesOf(evidence.text);
    case 'samples':
      return [sparkline(evidence)];
    case 'diff':
      return linesOf(evidence.parts.map(markedPart).join(''));
  }
}

/** A result's evidence as one plain listing, not yet escaped. */
export function transcriptOf(evidence: readonly Evidence[]): string[] {
  return evidence.flatMap((piece) => [captionOf(piece), ...evidenceLines(piece).map((line) => `  ${line}`)]);
}
