import { skipped } from '../../../findings/check.js';
import { listeningAddresses } from '../../../net/listeners.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import { placeOf } from './tls.js';

export interface BindFacts {
  /** Unset for a server that is not on loopback. Empty where the socket table does not show it. */
  addresses?: string[];
  port: number;
  open: boolean;
}

export const bind: Probe<BindFacts> = {
  stage: 'request',
  once: true,
  async run(endpoint) {
    const url = requireHttp(endpoint);
    const facts = {
      port: Number(url.port || (url.protocol === 'https:' ? 443 : 80)),
      open: !endpoint.run.identities.owner.token,
    };
    if ((await placeOf(endpoint, url)) !== 'loopback') return facts;
    const addresses = await listeningAddresses(facts.port).catch(() => {
      throw new Inconclusive(
        skipped(
          "This machine's socket table cannot be read.",
          'Check the address by hand, with ss or netstat.',
        ),
      );
    });
    return { ...facts, addresses };
  },
};
