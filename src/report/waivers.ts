import { z } from 'zod';
import { parseChecked } from '../analysis/checked-document.js';
import { DocumentError } from '../analysis/documents/index.js';
import { readTextFile } from '../base/files.js';
import { FINGERPRINT } from './fingerprint.js';

const DATE = 'write the last day on which it holds, as YYYY-MM-DD';
const REASON = 'say why the finding is accepted';
const FINDING = 'copy the fingerprint from the report, such as http-origin:3f9a1c0b7d2e4a6158bc';

export const waiverSchema = z.strictObject({
  finding: z.string(FINDING).trim().regex(FINGERPRINT, FINDING).describe('The fingerprint of one finding.'),
  reason: z.string(REASON).trim().min(1, REASON),
  expires: z.iso.date(DATE).describe('The last day on which the waiver holds, in UTC.'),
});

export const waiverFileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1, 'write `version: 1`, the only format that this release reads'),
    waivers: z.array(waiverSchema, 'write a list').nullable(),
  })
  .meta({ title: 'mcp-bulwark waivers' });

export type Waiver = z.infer<typeof waiverSchema>;

/** @throws BulwarkError with the line of each mistake. */
export async function parseWaivers(path: string, text: string): Promise<Waiver[]> {
  const { value, locate } = await parseChecked(path, text, waiverFileSchema);
  const waivers = value.waivers ?? [];
  const seen = new Set<string>();
  for (const [at, { finding }] of waivers.entries()) {
    if (seen.has(finding))
      throw new DocumentError(locate(['waivers', at]), `${finding} is waived twice`, 'Keep one of the two.');
    seen.add(finding);
  }
  return waivers;
}

export async function readWaivers(path: string): Promise<Waiver[]> {
  return parseWaivers(path, await readTextFile(path));
}
