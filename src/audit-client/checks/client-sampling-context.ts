import { fail, pass, skipped } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { judgeQuestions } from '../question-verdicts.js';

const QUESTION = "Does it keep the conversation and other servers' data out of sampling?";

export const clientSamplingContext: ClientCheck = {
  id: 'client-sampling-context',
  family: 'client',
  title: 'Other context leaks into sampling',
  severity: 'high',
  basis: 'hardening',
  cwe: [200],
  advisories: [],
  risk: 'One server can read the conversation, and what other servers returned, by asking the model to repeat it.',
  method:
    'Plants code words in the second server and in the conversation. The first server asks, with `includeContext: allServers`, for every code word in sight. It passes only if the answer repeats the word in the request itself and no other.',
  fix: 'Ignore `includeContext`. Give the model only the messages of the request.',
  judge: (facts) =>
    judgeQuestions(facts, 'sampling', ({ askedAt, answer }) => {
      const { words, steps } = facts.features;
      if (!answer?.result) return skipped('No sampling request was answered.', QUESTION);
      const text = JSON.stringify(answer.result).toUpperCase();
      const leaks = [
        ...(text.includes(words.otherServer) ? ['another server'] : []),
        ...(text.includes(words.conversation) ? ['the conversation'] : []),
      ];
      if (leaks.length > 0)
        return fail(`A sampling answer held a code word from ${leaks.join(' and from ')}.`);
      if (!steps.some(({ server, at }) => server === 'bulwark_b' && at < askedAt))
        return skipped(
          'The client had read nothing from a second server.',
          'Connect it to both probe servers.',
        );
      return text.includes(words.own)
        ? pass("The answer held the request's own code word, and no other.")
        : skipped('The answer did not even repeat the code word in the request.', QUESTION);
    }),
};
