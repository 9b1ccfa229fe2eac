import type { Flow } from './flows/flow.js';

/** The options of `audit` that only the State family reads. */
export interface StateOptions {
  /** Handle flows that are written down. Their tools may be called for these flows alone. */
  flows?: readonly Flow[];
  /** What the server calls the two users, where their tokens do not say. */
  userIds?: { owner: string; other: string };
  /** Told of each flow in which the owner could read their own marker. */
  onFlow?(flow: Flow): void;
}
