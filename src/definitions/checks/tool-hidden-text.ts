import type { Check } from '../../findings/check.js';
import type { DefinitionFacts } from '../facts.js';
import { signalVerdicts } from '../signal-verdicts.js';

export const toolHiddenText: Check<DefinitionFacts> = {
  id: 'tool-hidden-text',
  family: 'definitions',
  title: 'A definition holds text that a reviewer cannot see',
  severity: 'high',
  basis: 'hardening',
  cwe: [451, 1007],
  advisories: [],
  risk: 'The person who approves a tool sees one text while the model reads another.',
  method:
    'Looks for invisible and bidirectional characters, terminal escapes, look-alike letters, comments, ' +
    'padding and encoded sentences, and shows what they say. Characters that emoji and scripts need are ' +
    'allowed. A stray character or a harmless comment is `low`.',
  fix: 'Remove the hidden text. If you did not put it there, treat the server as hostile.',
  judge: (facts) => signalVerdicts(facts, ({ kind }) => kind === 'hidden-text', 'found no hidden text.'),
};
