import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Report } from '../findings/report.js';
import { SEVERITIES, type Severity } from '../findings/result.js';
import { FORMAT_NAMES, type Format } from '../report/formats.js';
import { DEFAULT_FAIL_ON } from '../report/reviewed.js';
import { collect } from './parsers.js';

export interface OutputOptions {
  format?: Format;
  output?: string[];
  verbose?: boolean;
  sarifAnchor?: string;
}

export interface ReportOptions extends OutputOptions {
  failOn: Severity;
  waivers?: string;
  baseline?: string;
  bundle?: string;
  bundleSource?: string;
  /** Inputs that some of the commands have. No output may replace them. */
  lock?: string;
  config?: string;
}

const SEVERAL = 'For several formats, save each: --output report.json --output report.html.';

/** A second format would silently take the place of the first. */
function parseFormat(given: string, earlier?: Format): Format {
  const format = FORMAT_NAMES.find((name) => name === given.toLowerCase());
  if (!format) throw new InvalidArgumentError(`Choose one of ${FORMAT_NAMES.join(', ')}. ${SEVERAL}`);
  if (earlier && earlier !== format) throw new InvalidArgumentError(`Only one can be printed. ${SEVERAL}`);
  return format;
}

/** The options that say where a report goes, and in what form. */
export function addOutputOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--format <format>', 'what to print: terminal, unless chosen')
        .choices(FORMAT_NAMES)
        .argParser(parseFormat),
    )
    .option(
      '-o, --output <[format=]file>',
      'save a report, in the format that its name implies; repeatable',
      collect,
    )
    .option('--verbose', 'show every exchange in full, and every result')
    .option('--sarif-anchor <file>', 'in SARIF, the file to show findings about a running server on');
}

export function failOnOption(): Option {
  return new Option('--fail-on <severity>', 'exit 1 on a failure this severe')
    .choices(SEVERITIES)
    .default(DEFAULT_FAIL_ON);
}

/** The options of every command that ends in a report. */
export function addReportOptions(command: Command): Command {
  return addOutputOptions(command)
    .addOption(failOnOption())
    .option('--waivers <file>', 'accept the findings that this file waives')
    .option('--baseline <report>', 'fail only on findings that this JSON report or bundle lacks')
    .option('--bundle <folder>', 'save the results, the exchanges and their hashes in a new folder')
    .option('--bundle-source <folder>', "record this source folder's commit and hashes in the bundle");
}

/** Checks the options, and only then runs `produce`. Delivers its report and sets the exit code. */
export async function deliverReport(options: ReportOptions, produce: () => Promise<Report>): Promise<void> {
  await (await import('./deliver.js')).runAndDeliver(options, produce);
}
