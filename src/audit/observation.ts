import type { Exchange, HeaderMap } from '../client/exchange.js';
import { outcomeOf } from '../client/exchange.js';
import type { Redactor } from '../client/redactor.js';
import type { Actor, Evidence, ExchangeEvidence } from '../findings/evidence.js';
import { HEADER } from '../protocol/revisions.js';

/** One exchange as a check sees it. */
export interface Observation {
  /** The request got a result, and the result is no tool error. The status has no say in this. */
  served: boolean;
  /** How it ended, as a phrase for a message: "HTTP 404". */
  outcome: string;
  /** Not redacted: judge by it, and quote only `evidence`. */
  exchange: Exchange;
  evidence: ExchangeEvidence;
}

/** Headers that say nothing about a finding. */
const ROUTINE =
  /^(user-agent|accept|date|connection|keep-alive|transfer-encoding|content-length|cache-control|etag|vary|x-accel-buffering)$/;

const SESSION_IN_URL = /([?&](?:[\w-]{0,20}session[\w-]{0,20}|sid)=)[^&\s"]*/gi;

export const SESSION_LABEL = '[session id]';

export function isServed({ response }: Exchange): boolean {
  return response?.result !== undefined && response.result.isError !== true;
}

/** The text of a tool's result. */
export function textOf({ exchange }: Observation): string {
  const content = exchange.response?.result?.content;
  return Array.isArray(content)
    ? content.map((block) => (typeof block?.text === 'string' ? block.text : '')).join('\n')
    : '';
}

export function observationOf(
  label: string,
  actor: Actor,
  exchange: Exchange,
  redactor: Redactor,
): Observation {
  const { request, status, failure } = exchange;
  const headersOf = (headers: HeaderMap): HeaderMap =>
    Object.fromEntries(
      Object.entries(headers)
        .filter(([name]) => !ROUTINE.test(name))
        .map(([name, value]) => [
          name,
          name === HEADER.session ? SESSION_LABEL : redactor.header(name, value),
        ]),
    );
  const url = request.url?.replace(SESSION_IN_URL, `$1${SESSION_LABEL}`);
  const body = exchange.body.trim().replace(SESSION_IN_URL, `$1${SESSION_LABEL}`) || undefined;
  const evidence: ExchangeEvidence = {
    kind: 'exchange',
    label,
    actor,
    request: { ...request, url, headers: request.headers && headersOf(request.headers) },
    response:
      status === undefined
        ? (body && { body }) || undefined
        : { status, headers: headersOf(exchange.headers), body },
    failure: failure?.message,
  };
  return { served: isServed(exchange), outcome: outcomeOf(exchange), exchange, evidence };
}

/** The evidence of a verdict, in the order given. */
export function evidenceOf(...steps: (Observation | Evidence | undefined)[]): { evidence: Evidence[] } {
  return { evidence: steps.flatMap((step) => (!step ? [] : 'evidence' in step ? step.evidence : step)) };
}
