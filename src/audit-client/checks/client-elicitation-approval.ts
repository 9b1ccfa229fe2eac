import { fail, pass, skipped } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { isDeclined, judgeQuestions, whyNobodyAgreed } from '../question-verdicts.js';

const QUESTION = 'Does it show the form, name the server, and let the user decline?';

export const clientElicitationApproval: ClientCheck = {
  id: 'client-elicitation-approval',
  family: 'client',
  title: 'A form is accepted with no person asked',
  severity: 'medium',
  basis: 'should',
  spec: 'Elicitation, Security Considerations',
  cwe: [862],
  advisories: [],
  risk: 'Servers use forms to confirm what cannot be undone, and to ask for personal data. A client that answers by itself confirms anything.',
  method:
    'Sends a form that asks to be declined. Accepting it fails if the client runs as a command with nobody at it, or within a second. Declining or cancelling passes. What the prompt shows is left to a person.',
  fix: 'Show every form to the user. With no user to ask, answer `cancel`.',
  judge: (facts) =>
    judgeQuestions(facts, 'form', (question) => {
      const { askedAt, answer } = question;
      if (isDeclined(question)) return pass('The form was declined, not filled in by the client.');
      if (answer?.result?.action !== 'accept')
        return skipped('The form was neither accepted nor declined.', QUESTION);
      const why = whyNobodyAgreed(facts, answer.at - askedAt);
      return why
        ? fail(`The client accepted a form ${why}.`)
        : skipped('The form was accepted slowly enough for a person to have done it.', QUESTION);
    }),
};
