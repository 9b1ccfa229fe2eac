import { z } from 'zod';
import { groupBy } from '../dist/base/group.js';
import { ALL_CHECKS, commandsRunning } from '../dist/cli/all-checks.js';
import { lockSchema } from '../dist/pins/schema.js';
import { manifestSchema } from '../dist/report/bundle/manifest.js';
import { code, document, inline, list } from '../dist/report/formats/markdown-text.js';
import { reportSchema } from '../dist/report/schema.js';
import { waiverFileSchema } from '../dist/report/waivers.js';
import { checkFacts, checkProse, FAMILIES } from '../dist/report/wording.js';

/** Draft 7, which editors and validators read without being told to. */
const jsonSchema = (schema) =>
  `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), null, 2)}\n`;

const commandsOf = ({ id }) => commandsRunning(id).map(code).join(', ');

function entryOf(check) {
  const facts = checkFacts(check).map(([label, value]) => `${label}: ${value}`);
  return [
    `### ${check.id}`,
    `**${inline(check.title)}.**`,
    list([`Severity: ${check.severity}`, `Run by: ${commandsOf(check)}`, ...facts]),
    ...checkProse(check).map(([label, text]) => `**${label}.** ${inline(text)}`),
  ];
}

function checksPage() {
  const families = groupBy(ALL_CHECKS, ({ family }) => family);
  const itemOf = ({ id, title }) => `[${id}](#${id}): ${inline(title)}`;
  return document([
    '<!-- Written by `node scripts/generate.mjs`. Change the check, not this page. -->',
    '# Checks',
    '`mcp-bulwark explain CHECK` prints the same text. The severity is that of a usual failure; a finding may name another.',
    list(
      [...families.keys()].map(
        (family) => `[${FAMILIES[family]}](#${FAMILIES[family].toLowerCase().replaceAll(' ', '-')})`,
      ),
    ),
    ...[...families].flatMap(([family, checks]) => [
      `## ${FAMILIES[family]}`,
      list(checks.map(itemOf)),
      ...checks.flatMap(entryOf),
    ]),
  ]);
}

/** The text of each generated file, by its path in the repository. */
export const generatedFiles = {
  'docs/checks.md': checksPage(),
  'schemas/lock.schema.json': jsonSchema(lockSchema),
  'schemas/report.schema.json': jsonSchema(reportSchema),
  'schemas/waivers.schema.json': jsonSchema(waiverFileSchema),
  'schemas/manifest.schema.json': jsonSchema(manifestSchema),
};
