import type { Command } from 'commander';
import type { InputOptions } from '../audit/inputs/options.js';
import type { AllowedCall } from '../audit/options.js';
import { collectCall, parsePort } from './parsers.js';

export interface InputFlags extends Omit<InputOptions, 'prompts' | 'resources'> {
  prompt?: AllowedCall[];
  resource?: AllowedCall[];
}

/** The flags of `audit` for this family. Keep this file light: `--help` loads it. */
export function addInputOptions(command: Command): void {
  command
    .option('--prompt <name[=json]>', 'probe the arguments and the text of this prompt', collectCall)
    .option('--resource <name[=json]>', 'probe this resource or resource template', collectCall)
    .option('--root <dir>', 'the folder that the server should stay in; marker files go in it and beside it')
    .option('--probe-writes', 'for staging only: also probe allowed tools that are not marked read-only')
    .option(
      '--same-host',
      "the server runs directly on this machine, and shares the audit's files and loopback",
    )
    .option(
      '--fetch-port <port>',
      'a loopback port that the server may fetch from, to test redirects',
      parsePort,
    );
}

export async function readInputOptions(flags: InputFlags): Promise<InputOptions> {
  const { prompt: prompts, resource: resources, root, probeWrites, sameHost, fetchPort } = flags;
  return { prompts, resources, root, probeWrites, sameHost, fetchPort };
}
