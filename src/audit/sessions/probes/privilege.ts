import { readList } from '../../../client/list.js';
import { errored } from '../../../findings/check.js';
import { allowedCalls, callTool } from '../../calls.js';
import { type Endpoint, type Session, WHO } from '../../endpoint.js';
import type { Identity } from '../../identities.js';
import { evidenceOf, type Observation, textOf } from '../../observation.js';
import { Inconclusive, type Probe } from '../../probe.js';
import { requireSessions } from './session.js';

/** A tool may refuse in an ordinary result. */
const DENIAL =
  /forbid|denied|insufficient|unauthori|not (allowed|permitted|authori)|(needs?|requires?|missing|lacks?) .{0,30}(scope|permission)/i;

/** What a token is served in a session: each name in a list, and each allowed call, with the exchange that shows it. */
export interface Access {
  granted: Map<string, Observation>;
  steps: Observation[];
}

export interface PrivilegeFacts {
  /** The narrow token in a session of its own. */
  narrowAlone: Access;
  /** The wide token in its own session. */
  wide: Access;
  /** The narrow token in the wide token's session. */
  narrowInWide: Access;
}

export const privilege: Probe<PrivilegeFacts> = {
  stage: 'call',
  async run(endpoint) {
    requireSessions(endpoint);
    const narrow = endpoint.run.identity('narrow');
    const narrowAlone = await accessAlone(endpoint, narrow);
    const session = await endpoint.take();
    const wide = await accessOf(endpoint, session, session.identity, 'in their own session');
    const narrowInWide = await accessOf(
      endpoint,
      session,
      narrow,
      'in the session that the wide token opened',
    );
    if (narrowInWide.steps.some(({ exchange }) => exchange.failure)) await endpoint.survives(session);
    // The wide token's calls may have made something that the narrow one is free to see.
    if ([...narrowInWide.granted.keys()].some((name) => !narrowAlone.granted.has(name))) {
      for (const [name, step] of (await accessAlone(endpoint, narrow)).granted)
        narrowAlone.granted.set(name, step);
    }
    return { narrowAlone, wide, narrowInWide };
  },
};

async function accessAlone(endpoint: Endpoint, narrow: Identity): Promise<Access> {
  await endpoint.release();
  const { session, opening } = await endpoint.tryOpen(narrow);
  if (!session && opening.exchange.status !== 403) {
    const message = `The narrow token could not connect (${opening.outcome}). It must be valid for this server.`;
    throw new Inconclusive(errored(message, evidenceOf(opening)));
  }
  const access = session
    ? await accessOf(endpoint, session, narrow, 'in its own session')
    : { granted: new Map(), steps: [opening] };
  await endpoint.release();
  return access;
}

async function accessOf(endpoint: Endpoint, session: Session, as: Identity, where: string): Promise<Access> {
  const access: Access = { granted: new Map(), steps: [] };
  for (const key of ['tools', 'prompts', 'resources'] as const) {
    if (endpoint.listing[key].length === 0) continue;
    const names: string[] = [];
    const step = await endpoint.run.observe(`${WHO[as.actor]} lists ${key} ${where}`, as, async () => {
      const { items, exchange } = await readList(session.connection, key, { credentials: as.credentials });
      names.push(...items.map(({ name }) => name));
      return exchange;
    });
    access.steps.push(step);
    for (const name of names) access.granted.set(`the ${key.slice(0, -1)} ${name}`, step);
  }
  for (const call of allowedCalls(endpoint)) {
    const step = await callTool(
      endpoint,
      session,
      `${WHO[as.actor]} calls ${call.tool.name} ${where}`,
      call,
      as,
    );
    access.steps.push(step);
    if (step.served && !DENIAL.test(textOf(step).slice(0, 200)))
      access.granted.set(`a call of ${call.tool.name}`, step);
  }
  return access;
}
