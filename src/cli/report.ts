import { type Command, InvalidArgumentError, Option } from 'commander';
import { visible, visibleJson } from '../base/visible.js';
import type { Severity } from '../findings/result.js';
import { inertJson } from '../report/log-commands.js';
import { type ReviewedReport, reviewedExitCode } from '../report/reviewed.js';
import { addOutputOptions, failOnOption, type OutputOptions } from './report-options.js';
import { terminalOptions } from './terminal.js';

const EXAMPLES = `
A report is a file saved with --output FILE.json, or a folder saved with --bundle.

Examples:
  mcp-bulwark report render audit.json --output audit.html
  mcp-bulwark report verify evidence --source .
  mcp-bulwark report compare last-week.json today.json
  mcp-bulwark report checklist audit.json scan.json > checklist.md
  mcp-bulwark report waive http-rate-limit:3f9a1c0b7d2e4a6158bc --reason "The gateway limits it" --expires 90d`;

const DAY_MS = 86_400_000;

export function define(command: Command): void {
  command.addHelpText('afterAll', EXAMPLES);
  addOutputOptions(command.command('render').description('print or save a report again, in any format'))
    .argument('<report>')
    .action(renderAgain);
  command
    .command('verify')
    .description('check that a bundle is as it was saved')
    .argument('<bundle>')
    .option('--digest <sha256>', 'the digest that was printed when it was saved', parseDigest)
    .option('--source <folder>', 'also check this folder against the recorded source')
    .action(verify);
  command
    .command('compare')
    .description('list what is new, changed and gone; exit 1 on a new or changed failure')
    .argument('<earlier>')
    .argument('<later>')
    .addOption(
      new Option('--format <format>', 'what to print')
        .choices(['terminal', 'json', 'markdown'])
        .default('terminal'),
    )
    .addOption(failOnOption())
    .action(compare);
  command
    .command('checklist')
    .description("answer the reviewer's checklist from one or more reports, in Markdown")
    .argument('<reports...>')
    .action(checklist);
  command
    .command('waive')
    .description('accept one finding until a date')
    .argument('<fingerprint>', 'as the report shows it under the finding')
    .requiredOption('--reason <text>', 'why it is accepted')
    .requiredOption(
      '--expires <date>',
      'its last day as YYYY-MM-DD, or days from now such as 90d',
      parseExpiry,
    )
    .option('--waivers <file>', 'the file to add it to', 'bulwark.waivers.yaml')
    .action(waive);
}

function parseDigest(text: string): string {
  const digest = text
    .trim()
    .toLowerCase()
    .replace(/^sha256:/, '');
  if (/^[0-9a-f]{64}$/.test(digest)) return digest;
  throw new InvalidArgumentError('Give all 64 hexadecimal digits.');
}

function parseExpiry(text: string): string {
  const days = /^(\d{1,4})d$/.exec(text)?.[1];
  return days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString().slice(0, 10) : text;
}

const load = async (path: string): Promise<ReviewedReport> =>
  (await import('../report/load.js')).loadReport(path);

async function renderAgain(path: string, options: OutputOptions): Promise<void> {
  const { prepareDelivery } = await import('./deliver.js');
  const deliver = await prepareDelivery(options, { 'the report that is read': path });
  await deliver(await load(path));
}

async function verify(folder: string, options: { digest?: string; source?: string }): Promise<void> {
  const { verifyBundle, verifySource } = await import('../report/bundle/verify.js');
  const { renderVerified } = await import('../report/terminal/verified.js');
  const verified = await verifyBundle(folder, options.digest);
  if (options.source !== undefined) await verifySource(verified.manifest, options.source);
  process.stdout.write(renderVerified(verified, options, terminalOptions()));
}

async function compare(
  first: string,
  second: string,
  { format, failOn }: { format: string; failOn: Severity },
): Promise<void> {
  const [earlier, later] = [await load(first), await load(second)];
  const comparison = (await import('../report/compare.js')).compareReports(earlier, later);
  if (format === 'json') {
    process.stdout.write(inertJson(visibleJson({ schemaVersion: 1, ...comparison })));
  } else {
    const show =
      format === 'markdown'
        ? (await import('../report/formats/markdown.js')).renderComparisonMarkdown
        : (await import('../report/terminal/comparison.js')).renderComparison;
    process.stdout.write(show(comparison, later, terminalOptions()));
  }
  // Here the earlier report is the baseline, whichever one the later run had.
  const fresh = [...comparison.new, ...comparison.changed].map((finding) => ({
    ...finding,
    baseline: undefined,
  }));
  const others = later.results.filter(({ outcome }) => outcome !== 'fail');
  process.exitCode = reviewedExitCode({ ...later, failOn, results: [...fresh, ...others] });
}

async function checklist(paths: string[]): Promise<void> {
  const { renderChecklist } = await import('../report/checklist/markdown.js');
  process.stdout.write(renderChecklist(await Promise.all(paths.map(load))));
}

async function waive(
  finding: string,
  { reason, expires, waivers }: { reason: string; expires: string; waivers: string },
): Promise<void> {
  await (await import('../report/add-waiver.js')).addWaiver(waivers, { finding, reason, expires });
  console.log(visible(`Waived ${finding} until ${expires}. It counts in runs with --waivers ${waivers}.`));
}
