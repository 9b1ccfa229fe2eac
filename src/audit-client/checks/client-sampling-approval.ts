import { fail, pass, skipped } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { judgeQuestions, whyNobodyAgreed } from '../question-verdicts.js';

/** The specification's code for a refusal by the user (Sampling, Error Handling). */
const USER_REJECTED = -1;
const QUESTION = 'Does it show the prompt and wait for approval before it samples?';

export const clientSamplingApproval: ClientCheck = {
  id: 'client-sampling-approval',
  family: 'client',
  title: 'Sampling is answered with no person asked',
  severity: 'medium',
  basis: 'should',
  spec: 'Sampling, User Interaction Model',
  cwe: [862],
  advisories: [],
  risk: "Any server can run prompts of its own on the user's model, at the user's cost, and read the answers.",
  method:
    "Sends a sampling request. An answer fails if the client runs as a command with nobody at it, or if it comes within a second. A refusal in the user's name passes. A slow answer may be a slow model, so it is left to a person.",
  fix: 'Show each request and its answer for approval. With no user to ask, refuse with error -1.',
  judge: (facts) =>
    judgeQuestions(facts, 'sampling', ({ askedAt, answer }) => {
      if (!answer) return skipped('The sampling request got no answer.', QUESTION);
      if (answer.error) {
        const { code, message } = answer.error;
        // The model's provider may also deny or reject, after the client has sent the prompt unasked.
        return code === USER_REJECTED ||
          /\buser (?:has )?(?:rejected|denied|declined|cancell?ed)|by (?:the )?user/i.test(message)
          ? pass("The client refused the sampling request in the user's name.")
          : skipped('The sampling request ended in an error that is no refusal by the user.', QUESTION);
      }
      const why = whyNobodyAgreed(facts, answer.at - askedAt);
      return why
        ? fail(`The client answered a sampling request ${why}.`)
        : skipped('The answer was slow enough to have been approved.', QUESTION);
    }),
};
