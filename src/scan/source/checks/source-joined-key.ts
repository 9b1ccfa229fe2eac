import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { has, originsOf } from '../flow/value.js';
import { type Finding, judgeHandlers } from './findings.js';

export const sourceJoinedKey: Check<CodeFacts> = {
  id: 'source-joined-key',
  family: 'source',
  title: 'Owner and handle are joined into one key',
  severity: 'medium',
  basis: 'hardening',
  cwe: [639, 694],
  advisories: [],
  risk: 'Subjects may hold any character. With `:` between them, the user `svc` and the handle `bot:42` make the same key as the user `svc:bot` and the handle `42`.',
  method:
    "Finds a lookup whose key is the caller's identity and a tool argument joined as text. A part that is encoded, hashed or checked first is not reported.",
  fix: 'Key by a tuple, by nested tables, or by the JSON of `[issuer, subject, handle]`.',
  judge(facts) {
    const findings = facts.flow.accesses.flatMap((step): Finding[] => {
      const argument = originsOf(step.key, 'argument').find(
        ({ label, passed }) => !passed && !facts.isNarrowed(label, step),
      );
      // A tuple keeps its parts apart.
      if (!argument || !has(step.key, 'owner') || step.key.items) return [];
      const message = `The key of \`${step.table}\` joins the caller's identity and the argument \`${argument.label}\` into one string, so two owners can make the same key.`;
      return [{ step, about: step.table, message, once: 'function' }];
    });
    return judgeHandlers(facts, findings, 'No key was seen to join an owner and a handle as text.');
  },
};
