import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../base/errors.js';
import { errored, notApplicable, skipped } from '../../../findings/check.js';
import { allowedCalls, callTool } from '../../calls.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import { bareToken } from './gate.js';

export interface UpstreamFacts {
  /** For each request that reached the listener, where it held the owner's token. Nothing else of it is kept. */
  arrivals: { place?: string }[];
  calls: Observation[];
}

const MAX_BODY_CHARACTERS = 1024 * 1024;

/** Stands in for the API behind the server, and watches for the caller's token. */
export const upstreamRequests: Probe<UpstreamFacts> = {
  stage: 'call',
  async run(endpoint) {
    requireHttp(endpoint);
    const { run } = endpoint;
    const token = bareToken(run.identities.owner.token);
    if (!token)
      throw new Inconclusive(notApplicable('The audit sends the server no token that it could pass on.'));
    const port = run.options.upstreamPort;
    const allowed = allowedCalls(endpoint);
    if (port === undefined || allowed.length === 0) {
      const enable =
        "Point the server's upstream API at http://127.0.0.1:PORT, and pass --upstream-port PORT and --call TOOL.";
      throw new Inconclusive(skipped('What a server sends upstream cannot be seen from outside.', enable));
    }

    const facts: UpstreamFacts = { arrivals: [], calls: [] };
    const holdsToken = (text: unknown): boolean =>
      [token, encodeURIComponent(token)].some((spelling) => String(text).includes(spelling));
    const listener = createServer((request, response) => {
      const header = Object.keys(request.headers).find((name) => holdsToken(request.headers[name]));
      const arrival = {
        place: header ? `the ${header} header` : holdsToken(request.url) ? 'the URL' : undefined,
      };
      facts.arrivals.push(arrival);
      let body = '';
      request.setEncoding('utf8').on('data', (text: string) => {
        if (body.length < MAX_BODY_CHARACTERS) body += text;
      });
      request.once('end', () => {
        // RFC 7662 and RFC 8693: showing the token to its issuer is what a server should do with it.
        const toIssuer = ['token', 'subject_token'].some(
          (name) => new URLSearchParams(body).get(name) === token,
        );
        if (!toIssuer && holdsToken(body)) arrival.place ??= 'the body';
        response.writeHead(200, { 'content-type': 'application/json', connection: 'close' }).end('{}');
      });
    });
    await once(listener.listen(port, '127.0.0.1'), 'listening').catch((error) => {
      throw new Inconclusive(
        errored(`The audit cannot listen on --upstream-port ${port}: ${messageOf(error)}.`),
      );
    });
    try {
      // A new session, since a server may reach upstream as soon as one opens.
      const session = await endpoint.open();
      for (const call of allowed)
        facts.calls.push(await callTool(endpoint, session, `The owner calls ${call.tool.name}`, call));
      await sleep(endpoint.settleMs);
      return facts;
    } finally {
      listener.close().closeAllConnections();
    }
  },
};
