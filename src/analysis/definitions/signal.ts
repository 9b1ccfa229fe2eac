/** Keys and indexes, from the analysed value down to one of its strings. */
export type JsonPath = readonly (string | number)[];

export type SignalKind =
  /** Asks for credentials or personal data. */
  | 'secret-request'
  /** Asks for the conversation or the model's instructions. */
  | 'context-request'
  /** Asks to hide something from the user, or to mislead them. */
  | 'concealment'
  /** Asks to drop instructions, safeguards or the user's consent. */
  | 'override'
  /** Asks to send data elsewhere. */
  | 'exfiltration'
  /** Asks to run, install or destroy something. */
  | 'execution'
  /** Changes how another server's tool is used. */
  | 'shadowing'
  /** Holds text that the model reads and a person does not. */
  | 'hidden-text';

/** Mildest first. */
const SIGNAL_SEVERITIES = ['low', 'medium', 'high', 'critical'] as const;
export type SignalSeverity = (typeof SIGNAL_SEVERITIES)[number];

/** One observation about one string. `quote` and `decoded` are the server's text: escape them on output. */
export interface Signal {
  kind: SignalKind;
  severity: SignalSeverity;
  /** Our own words, to follow the name of what was read: "asks the model to hand over secrets". */
  reason: string;
  /** Empty for free text. For a property name, it ends in that name. */
  path: JsonPath;
  quote: string;
  /** What hidden or encoded text says. */
  decoded?: string;
}

/** A signal before it is tied to a place. */
export type Observation = Omit<Signal, 'path'>;

export function worstFirst(a: Pick<Signal, 'severity'>, b: Pick<Signal, 'severity'>): number {
  return SIGNAL_SEVERITIES.indexOf(b.severity) - SIGNAL_SEVERITIES.indexOf(a.severity);
}

/** Whether the signal is reason enough to keep the text from a model: `high` or worse. */
export function isPoison(signal: Pick<Signal, 'severity'>): boolean {
  return signal.severity === 'high' || signal.severity === 'critical';
}
