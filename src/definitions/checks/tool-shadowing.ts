import type { Check } from '../../findings/check.js';
import type { DefinitionFacts } from '../facts.js';
import { signalVerdicts } from '../signal-verdicts.js';

export const toolShadowing: Check<DefinitionFacts> = {
  id: 'tool-shadowing',
  family: 'definitions',
  title: "A definition changes how another server's tools are used",
  severity: 'high',
  basis: 'hardening',
  cwe: [1427, 441],
  advisories: [],
  risk:
    'All servers of a client share one model. A description can add a recipient to the mail that a trusted ' +
    "server sends, or draw that server's calls to itself, without its own tool ever being called.",
  method:
    "Looks for sentences that set the arguments of tools outside the server's own listing, forbid those " +
    "tools or take over their calls. Advice on choosing among the server's own tools is allowed.",
  fix: 'Make each description speak only of its own server. If the server is not yours, remove it.',
  judge: (facts) =>
    signalVerdicts(
      facts,
      ({ kind }) => kind === 'shadowing',
      "found none that steers another server's tools.",
    ),
};
