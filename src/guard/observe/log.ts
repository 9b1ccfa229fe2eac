import type { Caller } from '../pipeline/caller.js';
import type { Refusal } from '../pipeline/refusal.js';

/** What became of one request. It holds no token, session id, handle or argument value. */
export interface Decision {
  /** Before the caller is known, only the address. */
  caller: Partial<Caller>;
  /** The session's key, which opens nothing. */
  session?: string;
  method?: string;
  tool?: string;
  status: number;
  refusal?: Refusal;
  ms?: number;
}

/** Where the guard says what it did. */
export interface Log {
  decision(decision: Decision): void;
  /** Something that the operator should know. `event` is stable and kebab-case. */
  notice(event: string, message: string, fields?: Record<string, unknown>): void;
}
