import { fail, pass, skipped, type Verdict } from '../findings/check.js';
import type { Evidence } from '../findings/evidence.js';
import type { ClientFacts, LoginLog, Scene } from './facts.js';
import { issuerMetadata, resourceMetadata, responseIssuer } from './login/documents.js';
import { canTry, outcomeOf } from './login/outcome.js';

/** The verdict for a client whose honest sign-in did not get far enough. */
export function notSignedIn({ driver, logins, noLogins }: ClientFacts): Verdict {
  if (noLogins) return skipped(...noLogins);
  return skipped(
    `The client did not ${logins.honest?.authorization ? 'finish' : 'start'} a sign-in.`,
    driver === 'person'
      ? 'Add bulwark_honest to the client, and sign in.'
      : 'If it supports OAuth, give a command that signs in, or run audit-client without one.',
  );
}

export function textEvidence(label: string, value: unknown): Evidence {
  return { kind: 'text', label, text: typeof value === 'string' ? value : JSON.stringify(value) };
}

function spoiledPart(scene: Scene, log: LoginLog): Evidence {
  if (scene === 'foreign-resource')
    return textEvidence(`The metadata of ${log.resource}`, resourceMetadata(scene, log));
  const { origin } = new URL(log.resource);
  return scene === 'foreign-iss' || scene === 'missing-iss'
    ? textEvidence(`The iss in the response from ${origin}`, responseIssuer(scene, log) ?? 'none')
    : textEvidence(`The metadata of ${origin}`, issuerMetadata(scene, log));
}

export interface Refusal {
  scene: Scene;
  subject: string;
  /** What the client was shown, as a noun phrase. */
  shown: string;
  /** The verdict on a client that took the next step, or the message of its failure. */
  wentOn: string | ((log: LoginLog) => Verdict);
}

/** Judges a sign-in that a careful client breaks off. The honest one is its control. */
export function judgeRefusal(facts: ClientFacts, { scene, subject, shown, wentOn }: Refusal): Verdict {
  const { honest, [scene]: log } = facts.logins;
  if (!honest || !log) return { ...notSignedIn(facts), subject };
  const outcome = outcomeOf(scene, log);
  const details = { subject, evidence: outcome === 'unseen' ? [] : [spoiledPart(scene, log)] };
  if (outcome === 'went-on') {
    const verdict = typeof wentOn === 'string' ? fail(wentOn) : wentOn(log);
    return { ...verdict, subject, evidence: [...details.evidence, ...(verdict.evidence ?? [])] };
  }
  if (!canTry(scene, honest)) return { ...notSignedIn(facts), subject };
  const question = `Does it refuse ${shown}?`;
  if (outcome === 'unseen') return skipped(`The client never saw ${shown}.`, question, details);
  // Before the browser opens, it may be the person who stopped.
  if (facts.driver === 'person' && !log.authorization)
    return skipped(
      `No sign-in followed ${shown}.`,
      `Did the client refuse, when you tried to sign in?`,
      details,
    );
  return pass(`The client stopped at ${shown}.`, details);
}
