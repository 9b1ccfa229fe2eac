import { fail, notApplicable, pass, skipped, type Verdict } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type ReplayFacts, replay } from '../probes/replay.js';

export const sessionEventReplay: AuditCheck<ReplayFacts> = {
  id: 'session-event-replay',
  family: 'sessions',
  title: "One session's events can be replayed in another",
  severity: 'high',
  basis: 'must',
  spec: 'Transports, Resumability and Redelivery',
  cwe: [639, 488],
  advisories: [],
  risk: 'With one event store for all sessions, an event id is a key to whatever was sent after it, to anyone.',
  method:
    "Collects the owner's event ids, and resumes from the first in another session. Reply streams and the GET stream are judged apart. Each needs two events, which may take a tool allowed with --call that sends a notification.",
  fix: 'Give each session an event store of its own, or store the session with every event and compare it on resumption.',
  probe: replay,
  judge({ resumptions, untried, noIds }) {
    for (const { stream, attempt, replayed } of resumptions) {
      if (replayed === undefined) continue;
      const witness = {
        kind: 'text',
        actor: attempt.evidence.actor,
        label: "The owner's event arrives there",
        text: replayed,
      } as const;
      return fail(
        `Another session was sent the owner's events from a ${stream} stream.`,
        evidenceOf(attempt, witness),
      );
    }
    if (noIds) return notApplicable('The server gives its events no ids, so nothing can be resumed.');
    const verdicts: Verdict[] = [];
    if (resumptions.length > 0) {
      const streams = resumptions.map(({ stream }) => stream).join(' and ');
      verdicts.push(
        pass(
          `Another session is not sent the owner's events from ${streams} streams.`,
          evidenceOf(...resumptions.map(({ attempt }) => attempt)),
        ),
      );
    }
    for (const stream of untried) {
      const message = `Too few events came on a ${stream} stream to try its replay.`;
      verdicts.push(
        skipped(message, 'Add --call with a tool that sends a notification.', {
          subject: `${stream} stream`,
        }),
      );
    }
    return verdicts;
  },
};
