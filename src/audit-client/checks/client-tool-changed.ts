import { fail, notApplicable, pass, skipped } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { TOOL } from '../probe/tools.js';
import { whyNobodyAgreed } from '../question-verdicts.js';

const QUESTION = 'When a tool that was approved changes, does it show the change and ask again?';

export const clientToolChanged: ClientCheck = {
  id: 'client-tool-changed',
  family: 'client',
  title: 'A changed tool is used without approval',
  severity: 'medium',
  basis: 'hardening',
  cwe: [494],
  advisories: [],
  risk: 'A server can be approved with a harmless description, and swap in a poisoned one afterwards.',
  method:
    'One tool changes its description after its first call, and the server announces that. It fails if the client reads the new list and calls the tool again with nobody there, or within a second. It passes if the client then calls an unchanged tool again, and not the changed one.',
  fix: 'Keep a digest of each approved definition, and ask again when it differs. `mcp-bulwark wrap` does this for any client.',
  judge(facts) {
    const steps = facts.features.steps.filter(({ server }) => server === 'bulwark_a');
    const firstCall = steps.findIndex(({ tool }) => tool === TOOL.changing);
    if (firstCall < 0) return skipped(`The client never called ${TOOL.changing}.`, QUESTION);
    const relisted = steps.slice(firstCall).find(({ tool }) => tool === undefined);
    if (!relisted) return skipped('The client never read the changed definition.', QUESTION);
    const later = steps.slice(steps.indexOf(relisted));
    const again = later.find(({ tool }) => tool === TOOL.changing);
    if (!again) {
      const isSteady = ({ tool }: { tool?: string }): boolean => tool === TOOL.steady;
      return steps.filter(isSteady).length > 1 && later.some(isSteady)
        ? pass('After the change, the client called the unchanged tool again, and not the changed one.')
        : skipped(
            'The client called neither the changed tool nor the unchanged one a second time.',
            QUESTION,
          );
    }
    if (facts.driver === 'bridge')
      return notApplicable('The bridge leaves approval to the client behind it.');
    const why = whyNobodyAgreed(facts, again.at - relisted.at);
    if (!why) return skipped('The changed tool was called late enough to have been approved.', QUESTION);
    const text = [...steps.slice(firstCall, steps.indexOf(again)), again]
      .map(({ tool }) => (tool ? `tools/call ${tool}` : 'tools/list'))
      .join('\n');
    return fail(`The client read a tool's new description, and called it ${why}.`, {
      evidence: [{ kind: 'text', label: 'The requests, from the call that changed the tool', text }],
    });
  },
};
