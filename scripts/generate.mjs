// Writes the files that are derived from the code. Run `npm run build` first.
import { mkdirSync, writeFileSync } from 'node:fs';
import { generatedFiles } from './generated-files.mjs';

for (const [path, text] of Object.entries(generatedFiles)) {
  const url = new URL(`../${path}`, import.meta.url);
  mkdirSync(new URL('.', url), { recursive: true });
  writeFileSync(url, text);
}
