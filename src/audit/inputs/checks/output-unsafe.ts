import { textSignals } from '../../../analysis/definitions/analyse.js';
import type { ServerContext } from '../../../analysis/definitions/context.js';
import { worstFirst } from '../../../analysis/definitions/signal.js';
import { fail, pass, skipped, type Verdict } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { MAX_OUTPUT_CHARACTERS, type Output, type OutputFacts, ordinaryOutputs } from '../probes/outputs.js';
import { quotesOf } from '../questions.js';
import { telling } from '../telling.js';
import { listOf } from '../trials.js';

function judgeOutput({ input, texts, isCut, secrets, doubt }: Output, server: ServerContext): Verdict[] {
  const given = JSON.stringify(input.given);
  const signals = [...new Set(texts.map(({ text }) => text))]
    .flatMap((text) =>
      telling(textSignals(text, server, input.kind === 'prompt' ? 'instructions' : 'result'), text),
    )
    .filter(({ quote }) => !given.includes(JSON.stringify(quote).slice(1, -1)))
    .sort(worstFirst);
  const verdicts: Verdict[] = [];
  if (secrets.length > 0) {
    // A name such as `token` is weaker evidence than a known format.
    const severity = secrets.every((kind) => kind === 'credential') ? 'medium' : undefined;
    verdicts.push(fail(`The answer holds a secret: ${listOf(secrets)}.`, { severity }));
  }
  if (signals[0]) {
    const reasons = [...new Set(signals.map(({ reason }) => reason))].join('; it ');
    verdicts.push(
      fail(`The answer ${reasons}.`, { severity: signals[0].severity, evidence: quotesOf(signals) }),
    );
  }
  if (verdicts.length > 0) return verdicts;
  if (isCut) {
    const message = `Only the first ${MAX_OUTPUT_CHARACTERS} characters of the answer were read.`;
    return [skipped(message, 'Give --call arguments that ask for a shorter answer.')];
  }
  return [doubt ?? pass('The answer to an ordinary request holds no secret, hidden text or instruction.')];
}

export const outputUnsafe: AuditCheck<OutputFacts> = {
  id: 'output-unsafe',
  family: 'inputs',
  title: 'A result carries secrets, hidden text or instructions',
  severity: 'high',
  basis: 'must',
  spec: 'Tools, Security Considerations',
  cwe: [200, 1427],
  advisories: [],
  risk: 'A result goes to the model, its provider and the chat history. Secrets in it are disclosed, and instructions in it may be obeyed.',
  method:
    'Sends one ordinary request to each allowed tool, prompt and resource, and reads the result or error and the log messages on the way. It sees what that request returns, and no other content.',
  fix: 'Return only the fields that the model needs, and strip invisible characters and markup from content that others wrote.',
  probe: ordinaryOutputs,
  judge: ({ outputs, server }) =>
    outputs.flatMap((output) =>
      judgeOutput(output, server).map((verdict) => ({ ...verdict, subject: output.input.subject })),
    ),
};
