import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { generatedFiles } from '../../scripts/generated-files.mjs';
import { audit } from '../../src/audit/index.js';
import { WORST_FLAWS } from '../../src/lab/flaws.js';
import { startLab } from '../../src/lab/lab.js';
import { review } from '../../src/report/review.js';
import { reportSchema } from '../../src/report/schema.js';
import { runCli } from '../support/cli.js';
import { MIXED, reportOf } from './support.js';

const pathOf = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

function expectInSchema(report) {
  const saved = JSON.parse(JSON.stringify(report));
  const ajv = new Ajv();
  addFormats(ajv);
  ajv.validate(JSON.parse(readFileSync(pathOf('schemas/report.schema.json'), 'utf8')), saved);
  expect(ajv.errors).toBeNull();
  // Reading drops a field that the schema lacks.
  expect(reportSchema.parse(saved)).toEqual(saved);
}

async function auditWorstLab() {
  const lab = await startLab({ flaws: WORST_FLAWS });
  try {
    const calls = ['create_note', 'read_note', 'prepare_report', 'place_order'].map((name) => ({ name }));
    return review(await audit({ target: lab.url, tokens: lab.tokens, calls }), {});
  } finally {
    await lab.close();
  }
}

describe('generated files', () => {
  it.each(Object.entries(generatedFiles).map(([name, text]) => ({ name, text })))(
    '$name is current',
    ({ name, text }) => {
      expect(
        readFileSync(pathOf(name), 'utf8') === text,
        'Run `npm run build && node scripts/generate.mjs`.',
      ).toBe(true);
    },
  );
});

describe('real reports', () => {
  it('of two starts of one server fit the schema, and have the same fingerprints', async () => {
    const [first, second] = [await auditWorstLab(), await auditWorstLab()];
    expectInSchema(first);
    const fingerprints = ({ results }) => results.flatMap(({ fingerprint }) => fingerprint ?? []).sort();
    expect(fingerprints(first).length).toBeGreaterThan(15);
    expect(fingerprints(second)).toEqual(fingerprints(first));
  });

  it('of a scan, and with waivers and a baseline, fit the schema', async () => {
    const { stdout } = await runCli(['scan', '--format', 'json', pathOf('test/fixtures/files/configs')]);
    expectInSchema(JSON.parse(stdout));
    const baseline = reportOf(MIXED);
    const waivers = [{ finding: baseline.results[0].fingerprint, reason: 'Known', expires: '2020-01-01' }];
    expectInSchema(reportOf(MIXED, { policy: { baseline, waivers, failOn: 'low' } }));
  });
});
