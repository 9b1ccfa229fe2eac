import type { Check } from '../findings/check.js';
import type { ClientFacts, Scene } from './facts.js';

export interface ClientCheck extends Check<ClientFacts> {
  /** The sign-ins that it judges, `honest` first. Only those of the selected checks are played. */
  scenes?: readonly Scene[];
}
