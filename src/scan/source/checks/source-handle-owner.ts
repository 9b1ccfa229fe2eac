import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { has, originsOf } from '../flow/value.js';
import { type Finding, judgeHandlers } from './findings.js';
import { comparesOwner, publicTables, tableOf } from './tables.js';

/** As `basketId` or `basket` does for `baskets`. */
function namesEntry(argument: string, table: string): boolean {
  return /(id|handle|token|key|ref)$/i.test(argument) || table.toLowerCase().includes(argument.toLowerCase());
}

export const sourceHandleOwner: Check<CodeFacts> = {
  id: 'source-handle-owner',
  family: 'source',
  title: 'State is looked up by its handle alone',
  severity: 'high',
  basis: 'hardening',
  cwe: [639],
  advisories: ['CVE-2026-52870'],
  risk: "Handles pass through prompts, logs and shared chats. Whoever sees one can read and change its owner's state.",
  method:
    'Finds a table in which one tool stores state under a key that the server makes, and another looks it up by an argument with no comparison of identities. It is `low` where the server shows no users to tell apart, and not reported where it only speaks stdio or a tool lists the whole table to anyone. State in a database is not seen: `handle-owner` tests for it.',
  fix: "Store the caller's issuer and subject with the state, and answer a stranger's handle as an unknown one. `mcp-bulwark/state` does that, and `guard` does it from outside.",
  judge(facts) {
    const { accesses } = facts.flow;
    const listed = publicTables(facts);
    const minted = new Set(
      accesses
        .filter(
          ({ stored, run, key, table }) =>
            stored &&
            run.tool &&
            !/cache/i.test(table) &&
            !has(key, 'argument') &&
            !has(key, 'owner') &&
            (has(key, 'opaque') || has(key, 'predictable')),
        )
        .map(tableOf),
    );
    const findings = accesses.flatMap((step): Finding[] => {
      const [argument] = originsOf(step.key, 'argument');
      if (
        !argument ||
        !namesEntry(argument.label, step.table) ||
        has(step.key, 'owner') ||
        !minted.has(tableOf(step))
      )
        return [];
      const { stdioOnly, hasUsers } = facts.servingOf(step.run.entry.file);
      if (stdioOnly || listed.has(step.table) || comparesOwner(step)) return [];
      const message = `\`${step.table}\` is looked up by the argument \`${argument.label}\` alone, with no check of who owns the entry.`;
      return [
        {
          step,
          about: step.table,
          message,
          once: hasUsers ? 'function' : 'file',
          severity: hasUsers ? 'high' : 'low',
        },
      ];
    });
    return judgeHandlers(facts, findings, 'No table of state was seen to be looked up by a handle alone.');
  },
};
