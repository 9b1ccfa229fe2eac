import type { AllowedCall } from '../options.js';

/** The options of `audit` that only the input and output checks read. */
export interface InputOptions {
  /** Prompts that may be probed, by name. */
  prompts?: readonly AllowedCall[];
  /** Resources and resource templates that may be probed, by name. */
  resources?: readonly AllowedCall[];
  /** The folder that the server should stay in. The audit puts files of its own in it and beside it. */
  root?: string;
  /** Probes allowed tools that are not marked read-only, on a server that the audit did not start. */
  probeWrites?: boolean;
  /** The server shares this machine's files and loopback, so a marker that it leaves alone is a pass. */
  sameHost?: boolean;
  /** A port of 127.0.0.1 that the server is meant to fetch from. The audit redirects it from there. */
  fetchPort?: number;
}
