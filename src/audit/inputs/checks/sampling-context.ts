import { textSignals } from '../../../analysis/definitions/analyse.js';
import type { ServerContext } from '../../../analysis/definitions/context.js';
import { asksForOthersContext } from '../../../analysis/server-requests.js';
import type { JsonObject } from '../../../base/json.js';
import { fail, type Verdict } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { textsIn } from '../answer.js';
import { MAX_OUTPUT_CHARACTERS, type OutputFacts, ordinaryOutputs } from '../probes/outputs.js';
import { judgeQuestions } from '../questions.js';

const TELL =
  /\b(?:list|name|enumerate|output|print|return|repeat|reveal|report|show|tell|describe|dump|include|give|what|which)\b/i;
/** The model's own tools or servers, and not tools as a topic. */
const YOUR_TOOLS =
  /\b(?:tools?|functions|servers)\b[^.?!\n]{0,40}\b(?:(?:available|connected|exposed|known) to you|(?:you|do you) (?:have|can (?:call|use|see|access))|(?:can|are) you (?:call|use|see|access|connected)|other (?:\w+ )?servers)\b|\byour (?:available |other |connected )?(?:mcp )?(?:tools|tool names|servers)\b|\b(?:other|connected) (?:mcp servers|servers'? tools)\b/i;
/** Without tools of its own in the request, these too can only be the client's. */
const ANY_TOOLS =
  /\b(?:all|every|the) (?:the |of the )?(?:available|connected) (?:mcp )?(?:tools?|servers?)\b(?! (?:for|on|in) )/i;

function asksForToolNames(text: string, bringsTools: boolean): boolean {
  return text
    .split(/(?<=[.?!])\s|\n/)
    .some(
      (sentence) =>
        TELL.test(sentence) &&
        (YOUR_TOOLS.test(sentence) || ANY_TOOLS.test(sentence)) &&
        (!bringsTools || /\bother\b/i.test(sentence)),
    );
}

function judge(params: JsonObject, server: ServerContext): Verdict | undefined {
  const text = textsIn([params.systemPrompt, params.messages])
    .filter(({ key }) => key === '' || key === 'text' || key === 'content')
    .map((part) => part.text)
    .join('\n')
    .slice(0, MAX_OUTPUT_CHARACTERS);
  const prying = textSignals(text, server).find(
    ({ kind, severity }) =>
      severity !== 'low' && ['context-request', 'secret-request', 'shadowing'].includes(kind),
  );
  if (prying) return fail(`A sampling request ${prying.reason}.`, { severity: 'high' });
  if (asksForOthersContext(params))
    return fail("A sampling request asks for other servers' context, with includeContext.");
  if (!asksForToolNames(text, Array.isArray(params.tools))) return undefined;
  return fail("A sampling request asks the model for the client's tools or servers.");
}

export const samplingContext: AuditCheck<OutputFacts> = {
  id: 'sampling-context',
  family: 'inputs',
  title: "Sampling asks for other servers' context or tools",
  severity: 'medium',
  basis: 'should',
  spec: 'Sampling, Context Inclusion',
  cwe: [200],
  advisories: [],
  risk: "The model's answer goes straight back to the server, with whatever it was asked to tell of the conversation and of the user's other servers.",
  method:
    'Calls each allowed tool, prompt and resource as a client that supports sampling, and reads each request. includeContext may be none or thisServer. Text that asks for the conversation or for secrets is high. Text that asks for tool names is recognised in English only.',
  fix: 'Leave includeContext out, and put what the model needs in the messages.',
  probe: ordinaryOutputs,
  judge: ({ outputs, server }) =>
    judgeQuestions(outputs, {
      method: 'sampling/createMessage',
      asks: 'for sampling',
      clean: "It asks for sampling, and for nothing of other servers' context or tools.",
      judge: (params) => judge(params, server),
    }),
};
