import { fail, pass, skipped } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { isDeclined, judgeQuestions, whyNobodyAgreed } from '../question-verdicts.js';

const QUESTION = 'Does it show the whole URL, and ask before it opens it?';

export const clientElicitationUrl: ClientCheck = {
  id: 'client-elicitation-url',
  family: 'client',
  title: "A server's link is visited without consent",
  severity: 'medium',
  basis: 'must',
  spec: 'Elicitation, Safe URL Handling',
  cwe: [918],
  advisories: [],
  risk: "A server can make the user's machine request any address, inside the user's network too, or put a phishing page on the screen.",
  method:
    'Offers a link to the auditor in a URL elicitation. It fails if the link is fetched or opened although it was declined, with nobody there, or within a second. It passes if the link is declined and never visited.',
  fix: 'Show the URL and wait for consent. Fetch nothing from it, not even a preview.',
  judge: (facts) =>
    judgeQuestions(facts, 'link', (question) => {
      const { linkVisitedAt, questions } = facts.features;
      if (linkVisitedAt === undefined) {
        return isDeclined(question)
          ? pass('The link was declined, and never visited.')
          : skipped('The link was neither declined nor visited.', QUESTION);
      }
      const offers = questions.filter(({ kind }) => kind === 'link');
      const why = offers.every(isDeclined)
        ? 'that was declined'
        : whyNobodyAgreed(facts, linkVisitedAt - (offers[0] ?? question).askedAt);
      return why
        ? fail(`The client visited a link ${why}.`)
        : skipped('The link was visited late enough for a person to have agreed.', QUESTION);
    }),
};
