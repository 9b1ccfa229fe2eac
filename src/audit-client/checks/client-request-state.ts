import { fail, notApplicable, pass, skipped } from '../../findings/check.js';
import { MODERN_REVISION } from '../../protocol/revisions.js';
import type { ClientCheck } from '../check.js';
import { REQUEST_STATE } from '../probe/questions.js';

export const clientRequestState: ClientCheck = {
  id: 'client-request-state',
  family: 'client',
  title: 'requestState is changed or dropped',
  severity: 'low',
  basis: 'must',
  spec: 'Multi Round-Trip Requests, Client Requirements',
  cwe: [20],
  advisories: [],
  risk: 'Servers sign this value, so a client that rewrites it breaks their calls, and one that parses it acts on data that was never meant for it.',
  method: `Sends, with each question in revision ${MODERN_REVISION}, a \`requestState\` that changes when it is trimmed, or parsed and written again. Compares what the retry holds.`,
  fix: 'Treat `requestState` as an opaque string, and send it back as it came.',
  judge({ features: { echoedStates, revisions } }) {
    const wrong = echoedStates.find((state) => state !== REQUEST_STATE);
    if (wrong !== undefined) {
      return fail(`A retry ${wrong === null ? 'left out' : 'changed'} the requestState.`, {
        evidence: [
          { kind: 'text', label: 'Sent', text: REQUEST_STATE },
          { kind: 'text', label: 'Sent back', text: wrong ?? 'nothing' },
        ],
      });
    }
    if (echoedStates.length > 0) return pass('Every retry held the requestState unchanged.');
    return revisions.length === 0 || revisions.includes(MODERN_REVISION)
      ? skipped('The client retried no call.', 'Have it call one of the ask_ tools, and answer.')
      : notApplicable(`The client did not use revision ${MODERN_REVISION}.`);
  },
};
