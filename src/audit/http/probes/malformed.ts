import type { Exchange } from '../../../client/exchange.js';
import type { Observation } from '../../observation.js';
import { type Probe, requireHttp } from '../../probe.js';

export interface MalformedFacts {
  answers: Observation[];
  /** The owner's token, to see whether an error repeats it. */
  token: string | undefined;
}

/** Provokes an error in each layer: the body parser, the message check, the router and a handler. */
export const malformed: Probe<MalformedFacts> = {
  // After the other probes of few requests, because a fragile server may not survive it.
  stage: 'auth',
  async run(endpoint) {
    requireHttp(endpoint);
    const session = await endpoint.session();
    const { connection, identity } = session;
    // A body with no readable id gets its error in the POST's own response, or not at all.
    const raw = (body: string, headers = {}): Promise<Exchange> =>
      connection.channel.send(
        { jsonrpc: '2.0', method: endpoint.harmlessMethod },
        { body, headers, timeoutMs: endpoint.patienceMs },
      );
    const ask = (method: string, params = {}): Promise<Exchange> =>
      connection.request(method, params, { timeoutMs: endpoint.patienceMs });
    const steps: [string, () => Promise<Exchange>][] = [
      ['A body that is not JSON', () => raw('{"jsonrpc":')],
      ['JSON that is not a message', () => raw('{"jsonrpc":"2.0","method":[]}')],
      ['A method that does not exist', () => ask('bulwark/absent')],
      ['A parameter of the wrong type', () => ask(endpoint.harmlessMethod, { cursor: {} })],
    ];
    const answers: Observation[] = [];
    for (const [label, send] of steps) answers.push(await endpoint.run.observe(label, identity, send));
    // Some servers end a session that sent nonsense. That is their right, as long as they stay up.
    if (!(await endpoint.survives(session)).served) await endpoint.take();
    return { answers, token: identity.token };
  },
};
