import type { Command } from 'commander';
import { addReportOptions, deliverReport, type ReportOptions } from './report-options.js';

interface Options extends ReportOptions {
  includeTests?: boolean;
}

const EXAMPLES = `
Without --start, nothing is started and nothing is contacted.

Examples:
  mcp-bulwark scan                      this project and the installed clients
  mcp-bulwark scan .cursor/mcp.json     one client config
  mcp-bulwark scan a.json b.json        saved listings, also against each other
  mcp-bulwark scan ./server             a server's source and lock files`;

export function define(command: Command): void {
  command
    .argument('[path...]', 'configs, saved listings, source files or folders')
    .option('--include-tests', 'also read the source of tests')
    .addHelpText('after', EXAMPLES);
  addReportOptions(command).action((paths: string[], options: Options) =>
    deliverReport(options, async () => {
      const { scan } = await import('../scan/index.js');
      return scan({ paths, includeTests: options.includeTests });
    }),
  );
}
