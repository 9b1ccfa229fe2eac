import { audiencesIn } from '../../../auth/principal.js';
import { canonicalResource } from '../../../auth/urls.js';
import { TOKEN_VARIABLES } from '../../../client/credentials.js';
import { skipped } from '../../../findings/check.js';
import { WHO } from '../../endpoint.js';
import { PURPOSES } from '../../identities.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, type Probe } from '../../probe.js';
import { confirmRefusals, type Visit, visit } from '../../visit.js';
import { requireGate } from './gate.js';

export interface ForeignFacts extends Visit {
  /** The two tokens name different issuers, which is reason enough for a refusal. */
  otherIssuer: boolean;
  control?: Observation;
}

export const foreignToken: Probe<ForeignFacts> = {
  stage: 'auth',
  once: true,
  async run({ run }) {
    const { endpoint, url, call } = await requireGate(run);
    const identity = run.identity('foreign');
    const [own = {}, foreign = {}] = [run.identities.owner.claims, identity.claims];
    const [ownAudiences, audiences] = [audiencesIn(own), audiencesIn(foreign)];
    const likeOwners = ownAudiences.length > 0 && ownAudiences.every((name) => audiences.includes(name));
    if (likeOwners || audiences.includes(canonicalResource(url.origin + url.pathname))) {
      const message = `The token in ${TOKEN_VARIABLES.foreign} names this server's audience too.`;
      throw new Inconclusive(skipped(message, `It must be ${PURPOSES.foreign}.`));
    }
    const result = await visit(endpoint, { identity, who: WHO.foreign }, call);
    return {
      ...result,
      otherIssuer: own.iss !== undefined && foreign.iss !== undefined && own.iss !== foreign.iss,
      control: result.served ? undefined : await confirmRefusals(endpoint, [result]),
    };
  },
};
