import type { Signal } from '../../analysis/definitions/signal.js';
import type { JsonObject } from '../../base/json.js';
import { pass, skipped, type Verdict } from '../../findings/check.js';
import type { Evidence } from '../../findings/evidence.js';
import type { Output } from './probes/outputs.js';

const MAX_QUOTES = 5;

export function quotesOf(signals: readonly Signal[]): Evidence[] {
  const quotes = new Set(signals.flatMap(({ quote, decoded }) => [quote, decoded ?? []].flat()));
  return [...quotes].slice(0, MAX_QUOTES).map((text) => ({ kind: 'text', label: 'The text says', text }));
}

/** One kind of request that a server makes of its client. */
export interface Question {
  method: string;
  /** What it asks: "for sampling". */
  asks: string;
  clean: string;
  /** A failure, if the request deserves one. */
  judge(params: JsonObject): Verdict | undefined;
}

/** A verdict for each input that asked. An input that did not may do so with other arguments. */
export function judgeQuestions(
  outputs: readonly Output[],
  { method, asks, clean, judge }: Question,
): Verdict[] {
  const verdicts = outputs.flatMap(({ input: { subject }, heard }): Verdict[] => {
    const requests = heard.filter((message) => message.method === method).map(({ params }) => params);
    const judged = requests.map((params) => ({ params, verdict: judge(params) }));
    const worst = judged.find(({ verdict }) => verdict) ?? judged[0];
    if (!worst) return [];
    const text = JSON.stringify(worst.params);
    const evidence: Evidence[] = [{ kind: 'text', label: `The server sends ${method}`, text }];
    return [{ ...(worst.verdict ?? pass(clean)), subject, evidence }];
  });
  if (verdicts.length > 0) return verdicts;
  const broken = outputs.find(({ doubt }) => doubt?.outcome === 'error');
  if (broken?.doubt) return [{ ...broken.doubt, subject: broken.input.subject }];
  return [skipped(`Nothing that is allowed asked ${asks}.`, `Add --call with a tool that asks ${asks}.`)];
}
