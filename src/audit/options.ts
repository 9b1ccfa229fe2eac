import type { JsonObject } from '../base/json.js';
import type { DialOptions, Target } from '../client/dialer.js';
import type { AuthOptions } from './auth/options.js';
import type { IdentityOptions } from './identities.js';
import type { InputOptions } from './inputs/options.js';
import type { LockOptions } from './listing/options.js';
import type { StateOptions } from './state/options.js';

/** Leave to call one tool. Arguments that are not given are built from the tool's schema. */
export interface AllowedCall {
  name: string;
  arguments?: JsonObject;
}

export interface AuditOptions
  extends DialOptions,
    IdentityOptions,
    AuthOptions,
    StateOptions,
    InputOptions,
    LockOptions {
  /** A URL, or `{ command }` for a server to start. */
  target: Target;
  /** What the report calls the server. By default, what it calls itself. */
  name?: string;
  /** The tools that may be called. By default, none. */
  calls?: readonly AllowedCall[];
  /** Allows the bounded probes that could disturb other users: retention, body size, rate, framing. */
  load?: boolean;
  /** How many sessions the retention probe opens at most. */
  maxSessions?: number;
  /** How long to leave a session idle, to see it expire. */
  expiryMs?: number;
  /** How many badly authenticated requests may be sent. */
  maxAuthFailures?: number;
  /** Check ids, or prefixes such as `session-*`. Checks that are left out are reported as `skipped`. */
  only?: readonly string[];
  skip?: readonly string[];
  /** Told what the audit is doing, for work that may take a while. */
  onProgress?(message: string): void;
}

/** The official SDKs' patched releases cap at 10,000. */
export const DEFAULT_MAX_SESSIONS = 12_000;
export const DEFAULT_MAX_AUTH_FAILURES = 10;
/** How many sessions an audit opens without `load`. */
export const SESSION_BUDGET = 64;
