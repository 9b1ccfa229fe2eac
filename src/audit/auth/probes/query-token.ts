import { secretParameters } from '../../anonymous-access.js';
import { ANONYMOUS } from '../../identities.js';
import type { Observation } from '../../observation.js';
import type { Probe } from '../../probe.js';
import { confirmRefusals, type Visit, visit } from '../../visit.js';
import { bareToken, requireGate } from './gate.js';

export type QueryFacts =
  | (Visit & { control?: Observation })
  /** The audited URL itself carries the credential, and the server refused the request without it. */
  | { parameters: string[]; refusal: Observation };

/** RFC 6750's name, and those that servers with keys of their own use. One request carries them all. */
const NAMES = ['access_token', 'token', 'api_key'];

export const queryToken: Probe<QueryFacts> = {
  stage: 'auth',
  once: true,
  async run({ run }) {
    const { endpoint, url: target, call, refusal } = await requireGate(run);
    const parameters = secretParameters(target);
    if (!run.identities.owner.token && parameters.length > 0) return { parameters, refusal };
    const token = bareToken(run.identity('owner').token);
    const query = Object.fromEntries(NAMES.map((name) => [name, token]));
    // In the URL too, so that the request which ends the session is allowed.
    const url = new URL(target);
    for (const name of NAMES) url.searchParams.set(name, token);
    const who = "A caller with the owner's token in the query alone";
    const result = await visit(endpoint, { identity: ANONYMOUS, who, url, options: { query } }, call);
    return { ...result, control: result.served ? undefined : await confirmRefusals(endpoint, [result]) };
  },
};
