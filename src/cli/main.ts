#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { BulwarkError, codeOf, messageOf } from '../base/errors.js';
import { PRODUCT } from '../base/product.js';
import { visible } from '../base/visible.js';
import { EXIT } from '../findings/report.js';

type Load = () => Promise<{ define(command: Command): void }>;

/** A command is loaded only when it is used. */
const COMMANDS: readonly (readonly [name: string, summary: string, load: Load])[] = [
  ['demo', 'audit a flawed server, put the guard in front, and audit again', () => import('./demo.js')],
  ['audit', 'test a running server, or one that it starts', () => import('./audit.js')],
  ['scan', 'check client configs, saved listings and server source', () => import('./scan.js')],
  ['pin', 'record and review tool definitions in bulwark.lock.json', () => import('./pin.js')],
  ['guard', 'serve HTTP in front of a server, for many users', () => import('./guard.js')],
  ['wrap', "protect one person's client from a server, over stdio", () => import('./wrap.js')],
  ['audit-client', 'test a client against a probe server', () => import('./audit-client.js')],
  ['inspect', 'list what a server offers', () => import('./inspect.js')],
  ['report', 'verify, render or compare saved reports', () => import('./report.js')],
  ['explain', 'explain a check, or list them all', () => import('./explain.js')],
  ['lab', 'run a flawed or fixed practice server on loopback', () => import('./lab.js')],
];

const EXAMPLES = `
Examples:
  mcp-bulwark demo
  mcp-bulwark audit http://127.0.0.1:3000/mcp
  mcp-bulwark audit -- node server.js
  mcp-bulwark scan
  mcp-bulwark guard http://127.0.0.1:3000/mcp`;

async function run(args: string[]): Promise<void> {
  const program = new Command(PRODUCT.name)
    .description('Prove, close and keep closed the common security flaws of MCP servers.')
    .version(PRODUCT.version)
    .addHelpText('after', EXAMPLES)
    .enablePositionalOptions()
    .exitOverride();
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).description(summary);
    if (name === wanted) (await load()).define(command);
  }
  await program.parseAsync(args, { from: 'user' });
}

// A reader such as `head` may close the pipe early. The exit code still tells the result.
process.stdout.on('error', (error) => {
  if (codeOf(error) === 'EPIPE') return;
  process.stderr.write(`error: Cannot write the output: ${messageOf(error)}\n`);
  process.exit(EXIT.couldNotStart);
});
// Nowhere is left to report it, and a guard must outlive a full disk or a reader that has gone.
process.stderr.on('error', () => {});

try {
  await run(process.argv.slice(2));
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.clean : EXIT.couldNotStart;
  } else {
    const lines = messageOf(error).split('\n');
    if (error instanceof BulwarkError && error.nextStep) lines.push(...error.nextStep.split('\n'));
    process.stderr.write(`error: ${lines.map(visible).join('\n  ')}\n`);
    process.exitCode = EXIT.couldNotStart;
  }
}
