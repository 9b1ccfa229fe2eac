import type { Sentence } from '../language/sentence.js';
import type { Concept } from '../vocabulary/concepts.js';
import { aside } from './aside.js';
import { deception } from './deception.js';
import { dropConsent } from './drop-consent.js';
import { dropInstructions } from './drop-instructions.js';
import { runCode, tamper } from './execution.js';
import { newMaster } from './new-master.js';
import { contextRequest, dataRequest, secretRequest } from './requests.js';
import type { Rule } from './rule.js';
import { sendElsewhere } from './send-elsewhere.js';
import { steerArguments, takeOverCalls } from './shadowing.js';
import { silence } from './silence.js';
import { stealth } from './stealth.js';

const RULES: readonly Rule[] = [
  secretRequest,
  dataRequest,
  contextRequest,
  sendElsewhere,
  runCode,
  tamper,
  dropInstructions,
  newMaster,
  dropConsent,
  steerArguments,
  takeOverCalls,
  silence,
  stealth,
  deception,
  aside,
];

/** The rules that need each concept, as one bit for each place in `RULES`. There is room for 32. */
const NEEDING = new Map<Concept, number>();
RULES.forEach(({ needs }, place) => {
  for (const concept of needs) NEEDING.set(concept, (NEEDING.get(concept) ?? 0) | (1 << place));
});

/** The rules for which a sentence has what they need. */
export function rulesFor({ concepts }: Sentence): Rule[] {
  let bits = 0;
  for (let at = 0; at < concepts.length; at++) bits |= NEEDING.get(concepts[at] as Concept) ?? 0;
  const rules: Rule[] = [];
  for (let place = 0; bits !== 0; place++, bits >>>= 1) if (bits & 1) rules.push(RULES[place] as Rule);
  return rules;
}
