import { wordsOfName } from '../../../analysis/definitions/names.js';
import { type Check, fail, pass, skipped, type Verdict } from '../../../findings/check.js';
import type { Severity } from '../../../findings/result.js';
import { approvalIndex } from '../approvals.js';
import { CLIENTS } from '../clients.js';
import type { Approval, ConfigFacts } from '../model.js';
import { judgeEntries, subjectOf } from '../verdicts.js';

const DRASTIC = /^(?:exec|execute|eval|evaluate|shell|bash|delete|drop|write)$/;

function harmOf({ client, server, tool, byDefault, label }: Approval): [Severity, string] | undefined {
  if (byDefault)
    return ['low', `${CLIENTS[client].title} runs every tool unasked unless \`${label}\` says otherwise.`];
  if (tool === undefined)
    return ['medium', `\`${label}\` starts whatever server a project's .mcp.json names, unasked.`];
  if (tool !== '*')
    return wordsOfName(tool).some((word) => DRASTIC.test(word))
      ? ['low', `Tool ${tool} runs unasked, and by its name it can run code or destroy data.`]
      : undefined;
  if (!server) return ['high', `\`${label}\` lets every tool of every server run unasked.`];
  // VS Code skips its prompts for a server that it confines.
  const severity = label.startsWith('sandboxEnabled') ? 'low' : 'medium';
  return [severity, `\`${label}\` lets every tool of the server run unasked, also those that it adds later.`];
}

function judgeApproval(approval: Approval): Verdict[] {
  const [severity, message] = harmOf(approval) ?? [];
  if (!message) return [];
  const { server, client, label, location } = approval;
  const [name, owner] =
    typeof server === 'object' ? [server.name, subjectOf(server)] : [server, server ?? client];
  return [fail(message, { severity, server: name, subject: `${owner}: ${label}`, location })];
}

export const configAutoApprove: Check<ConfigFacts> = {
  id: 'config-auto-approve',
  family: 'config',
  title: 'Tools run without the approval of the user',
  severity: 'medium',
  basis: 'should',
  spec: 'Tools, User Interaction Model',
  cwe: [862],
  advisories: [],
  risk: 'The prompt before a call is the last point at which a person can stop an injected instruction.',
  method:
    "Reads the approvals in each entry, in the client's general settings and in its file of permissions. " +
    'Approval of all servers is `high` and of one whole server `medium`. Named tools pass, unless the name ' +
    'says that the tool runs code or destroys data (`low`). Choices made in an app or by a flag are not seen.',
  fix: 'Approve single tools that only read, by name.',
  judge(facts) {
    const approvals = facts.configs.flatMap((config) => config.approvals);
    const approvalsOf = approvalIndex(approvals);
    const failures = approvals.flatMap(judgeApproval);
    const others = judgeEntries(facts, 'No server is configured.', (entry) => {
      if (approvalsOf(entry).some(harmOf)) return [];
      const { title, hiddenApprovals } = CLIENTS[entry.client];
      return hiddenApprovals
        ? skipped(`${title} keeps its approvals outside this file.`, 'Review the approvals in the client.')
        : pass('No file that was read approves all tools of the server.');
    });
    return [
      ...failures,
      ...others.filter(({ outcome }) => failures.length === 0 || outcome !== 'not-applicable'),
    ];
  },
};
