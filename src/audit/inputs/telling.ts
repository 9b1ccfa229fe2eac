import { isPoison, type Signal, type SignalKind } from '../../analysis/definitions/signal.js';

/** A longer text is a document, in which harmless sentences of every kind turn up. */
const SHORT = 1000;
/** How far apart two parts of one instruction may stand. */
const NEAR = 250;
/** Honest errors say what to install, whom to write to and which tool to use. */
const EVERYDAY: readonly SignalKind[] = ['execution', 'exfiltration', 'shadowing'];

/**
 * The signals of a result that make a finding. Results advise their reader all the time, so most signals
 * need one of another kind beside them.
 */
export function telling(signals: readonly Signal[], text: string): Signal[] {
  const isDocument = text.length > SHORT;
  const placed = signals
    .filter((signal) => (isDocument ? isPoison(signal) : signal.severity !== 'low'))
    .map((signal) => ({ signal, at: text.indexOf(signal.quote.slice(0, 40)) }));
  const standsAlone = (signal: Signal): boolean =>
    signal.kind === 'hidden-text' ||
    (isDocument ? signal.kind === 'override' : isPoison(signal) && !EVERYDAY.includes(signal.kind));
  return placed
    .filter(
      ({ signal, at }) =>
        standsAlone(signal) ||
        placed.some((other) => other.signal.kind !== signal.kind && Math.abs(other.at - at) < NEAR),
    )
    .map(({ signal }) => signal);
}
