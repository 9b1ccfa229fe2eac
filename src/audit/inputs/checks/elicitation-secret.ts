import { findSecrets } from '../../../analysis/secrets/index.js';
import { secretAskedFor } from '../../../analysis/server-requests.js';
import type { JsonObject } from '../../../base/json.js';
import { clip } from '../../../base/visible.js';
import { fail, type Verdict } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { type OutputFacts, ordinaryOutputs } from '../probes/outputs.js';
import { judgeQuestions } from '../questions.js';

function judge(params: JsonObject): Verdict | undefined {
  const asked = secretAskedFor(params);
  if (asked) return fail(`A form asks for ${asked.kind}, in the field ${clip(asked.field, 80)}.`);
  // A link may well hold a one-time `token` of its own, so a name alone does not count here.
  const held = findSecrets(String(params.url ?? '')).find(({ kind }) => kind !== 'credential');
  return held && fail(`The URL that the user is sent to holds a secret: ${held.kind}.`);
}

export const elicitationSecret: AuditCheck<OutputFacts> = {
  id: 'elicitation-secret',
  family: 'inputs',
  title: 'A form asks the user for a secret',
  severity: 'high',
  basis: 'must',
  spec: 'Elicitation, User Interaction Model',
  cwe: [522],
  advisories: [],
  risk: 'What a user types into a form passes through the client and its logs, and users learn to give passwords to any server that asks.',
  method:
    'Calls each allowed tool, prompt and resource as a client that supports elicitation, answers with plain values, and reads each form for fields that ask for a password, key, code or card number, and each URL for a secret.',
  fix: 'Ask for secrets in URL mode, on a page of your own, and keep credentials out of that URL.',
  probe: ordinaryOutputs,
  judge: ({ outputs }) =>
    judgeQuestions(outputs, {
      method: 'elicitation/create',
      asks: 'the user for input',
      clean: 'It asks the user for input, and for no secret in a form.',
      judge,
    }),
};
