// Times `scan` as a whole process: node bench/source/run.js [FOLDER…]
// Without a folder, it makes 100,000 lines in each language out of the rules' fixtures,
// which is a hard case: nearly every function is a tool, and half of them have a finding.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { isGenerated, skipByPath } from '../../dist/scan/source/skipping.js';
import { dialectOf } from '../../dist/scan/source/syntax/languages.js';
import { walkFolder } from '../../dist/scan/walk.js';

const LINES = 100_000;
const RUNS = 3;
const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const countLines = (text) => text.split('\n').length - 1;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1].toFixed(1);
const PRINT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

function generate(language) {
  const folder = mkdtempSync(join(tmpdir(), `bulwark-${language}-`));
  const fixtures = globSync('*/*', {
    cwd: inRepository(`test/fixtures/files/source/${language}`),
    absolute: true,
  });
  const text = fixtures.map((fixture) => readFileSync(fixture, 'utf8')).join('\n');
  for (let count = 0; count * countLines(text) < LINES; count++)
    writeFileSync(join(folder, `server${count}${extname(fixtures[0])}`), text);
  return folder;
}

async function linesRead(folder) {
  const { files } = await walkFolder(folder);
  return files
    .filter(({ file, relative }) => dialectOf(file) && !skipByPath(relative, false))
    .map(({ file }) => readFileSync(file, 'utf8'))
    .reduce((sum, text) => sum + (isGenerated(text) ? 0 : countLines(text)), 0);
}

async function measure(name, folder) {
  const command = [
    '--import',
    PRINT_USAGE,
    inRepository('dist/cli/main.js'),
    'scan',
    folder,
    '--format',
    'json',
  ];
  const runs = Array.from({ length: RUNS }, () => {
    const started = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 2 ** 28 });
    if (!stdout.includes('source-shell')) throw new Error(`The scan did not finish: ${stderr}`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
    return {
      wall: (performance.now() - started) / 1e3,
      cpu: (userCPUTime + systemCPUTime) / 1e6,
      mib: maxRSS / 1024,
    };
  });
  const [wall, cpu, mib] = ['wall', 'cpu', 'mib'].map((key) => median(runs.map((run) => run[key])));
  console.log(`${name}: ${await linesRead(folder)} lines, ${wall} s, ${cpu} s of CPU, ${mib} MiB`);
}

const folders = process.argv.slice(2);
for (const folder of folders) await measure(folder, folder);
for (const language of folders.length > 0 ? [] : ['typescript', 'python', 'go', 'ruby', 'csharp']) {
  const folder = generate(language);
  await measure(language, folder);
  rmSync(folder, { recursive: true });
}
