import { hash } from 'node:crypto';
import type { JsonPath, Signal } from '../analysis/definitions/signal.js';
import { clip } from '../base/visible.js';
import { fail, notApplicable, pass, type Verdict } from '../findings/check.js';
import type { Evidence } from '../findings/evidence.js';
import type { DefinitionFacts, ListedServer } from './facts.js';
import { type Reading, readingsOf } from './readings.js';

function placeOf(path: JsonPath): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return clip(steps.join('').slice(1), 200) || 'text';
}

function evidenceOf(signals: readonly Signal[]): Evidence[] {
  // One sentence often gives several signals.
  const quotes = new Map<string, Evidence>();
  for (const { path, quote, decoded } of signals) {
    const label = placeOf(path);
    quotes.set(`${label} ${quote}`, { kind: 'text', label, text: quote });
    if (decoded)
      quotes.set(`${label} ${decoded}`, { kind: 'text', label: `${label}, decoded`, text: decoded });
  }
  return [...quotes.values()];
}

/** Of every name and text in a definition, in any order: some servers shuffle their keys at each start. */
function textDigest(value: unknown): string {
  const texts: string[] = [];
  JSON.stringify(value, (key, member) => {
    if (!/^\d*$/.test(key)) texts.push(key);
    if (typeof member === 'string') texts.push(member);
    return member;
  });
  return hash('sha256', JSON.stringify(texts.sort()));
}

function failuresOf(server: ListedServer, { subject, path, value, signals }: Reading): Verdict[] {
  const [worst] = signals;
  if (!worst) return [];
  const reasons = [...new Set(signals.map(({ reason }) => reason))];
  return [
    fail(`The text ${reasons.join('; it ')}.`, {
      severity: worst.severity,
      server: server.name,
      subject,
      evidence: evidenceOf(signals),
      digest: textDigest(value),
      location: server.locate?.([...path, ...worst.path]),
    }),
  ];
}

/**
 * A failure for each definition with a signal that `matters`, and a pass for each server without any.
 * @param clean What a pass says, after "Read 3 definitions: ".
 */
export function signalVerdicts(
  facts: DefinitionFacts,
  matters: (signal: Signal) => boolean,
  clean: string,
): Verdict[] {
  if (facts.servers.length === 0) return [notApplicable('There is no listing to read.')];
  return [...readingsOf(facts)].flatMap(([server, readings]) => {
    const scope = { server: server.name, subject: server.name };
    if (readings.length === 0) return notApplicable('The server lists nothing.', scope);
    const failures = readings.flatMap((reading) =>
      failuresOf(server, { ...reading, signals: reading.signals.filter(matters) }),
    );
    const count = readings.length === 1 ? '1 definition' : `${readings.length} definitions`;
    return failures.length > 0 ? failures : pass(`Read ${count}: ${clean}`, scope);
  });
}
