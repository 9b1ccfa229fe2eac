// CPU time to review a report and write each format, at three sizes. Run `npm run build` first.
import { audit } from '../../dist/audit/index.js';
import { WORST_FLAWS } from '../../dist/lab/flaws.js';
import { startLab } from '../../dist/lab/lab.js';
import { compareReports } from '../../dist/report/compare.js';
import { FORMAT_NAMES, render } from '../../dist/report/formats.js';
import { review } from '../../dist/report/review.js';
import { reportSchema } from '../../dist/report/schema.js';

const SIZES = [100, 1000, 10_000];
const RUNS = 3;

const lab = await startLab({ flaws: WORST_FLAWS });
const real = await audit({ target: lab.url, tokens: lab.tokens }).finally(() => lab.close());

/** The lab's results, with their evidence, again and again for further servers. */
function reportOfSize(size) {
  const nameOf = (at) => `server-${Math.floor(at / real.results.length)}`;
  const results = Array.from({ length: size }, (_, at) => ({
    ...real.results[at % real.results.length],
    server: nameOf(at),
  }));
  const servers = [...new Set(results.map(({ server }) => server))].map((name) => ({
    ...real.servers[0],
    name,
  }));
  return { ...real, servers, results };
}

async function medianMs(work) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return Math.round(times.sort((a, b) => a - b)[RUNS >> 1]);
}

const table = {};
for (const size of SIZES) {
  const plain = reportOfSize(size);
  const report = review(plain, {});
  const json = await render('json', report);
  const jobs = {
    ...Object.fromEntries(
      FORMAT_NAMES.map((format) => [format, () => render(format, report, { width: 100 })]),
    ),
    baseline: () => review(plain, { baseline: report }),
    'read JSON': () => reportSchema.parse(JSON.parse(json)),
    compare: () => compareReports(report, report),
  };
  for (const [name, work] of Object.entries(jobs))
    table[name] = { ...table[name], [`${size} results`]: await medianMs(work) };
}
console.log(`CPU milliseconds, median of ${RUNS}`);
console.table(table);
