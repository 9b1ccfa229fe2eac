import { BulwarkError } from '../base/errors.js';
import { classifyHost } from '../net/address.js';
import type { TlsIdentity } from '../net/listen.js';
import { type Flaw, INPUT_FLAWS, isFlaw } from './flaws.js';

/** How the note tools mint, key, hand out and refuse their handles. */
export interface HandleSettings {
  /** `handle` is the flaw `handle-owner`, `joined` is `handle-key-collision`, and `tuple` is correct. */
  keys: 'handle' | 'joined' | 'tuple';
  /** Of a joined key. The default users' ids follow it and `order`, so that they can collide. */
  separator: string;
  order: 'user-first' | 'handle-first';
  placement: 'structured' | 'json-text' | 'prose';
  refusal: 'tool-error' | 'rpc-error' | 'plain';
  /** The argument that takes the handle, which is handed out as `note_id`. */
  argument: string;
  /** Default: random, or a counter under `handle-predictable`. */
  generate?: () => string;
}

export interface LabOptions {
  flaws?: readonly Flaw[];
  /** Without it every caller is one local user. The issuer runs either way. Default: true. */
  auth?: boolean;
  /** Default: a free one. */
  port?: number;
  /** Default: 1,000. */
  maxSessions?: number;
  /** Default: 200, or half of `maxSessions` if that is less. */
  maxSessionsPerUser?: number;
  /** Default: 30 minutes. */
  idleMs?: number;
  /** For each user, `initialize` aside. A minute's worth may come at once. Default: 600, or 1,000 with `inputs`. */
  requestsPerMinute?: number;
  /** Serves HTTPS, from the issuer too. */
  tls?: TlsIdentity;
  /** What `auth-bypass` leaves open: a batch (the default), revision 2026-07-28, or HTTP+SSE. */
  bypass?: 'batch' | 'era' | 'transport';
  /** The subjects of the practice tokens. Default: `tenant-a:svc` and `tenant-a`. */
  users?: { owner: string; other: string };
  handles?: Partial<HandleSettings>;
  /** Adds a tool for each check of inputs and outputs. Default: if one of their flaws is on. */
  inputs?: boolean;
  /** Adds the tool `check_upstream`, which GETs this loopback URL. */
  upstreamUrl?: string;
}

export interface Settings extends Required<Omit<LabOptions, 'flaws' | 'tls' | 'handles' | 'upstreamUrl'>> {
  has(flaw: Flaw): boolean;
  tls: TlsIdentity | undefined;
  handles: HandleSettings;
  upstreamUrl: string | undefined;
}

function assertUsable({ flaws = [], tls, upstreamUrl }: LabOptions): void {
  for (const flaw of flaws) {
    if (isFlaw(flaw)) continue;
    throw new BulwarkError('lab-unknown-flaw', `The lab has no flaw named "${flaw}".`, {
      nextStep: 'Run `mcp-bulwark lab --list` to see them.',
    });
  }
  if (flaws.includes('http-tls') && !tls) {
    throw new BulwarkError('lab-needs-tls', 'The flaw http-tls needs a key and a certificate.', {
      nextStep: 'Pass --tls-key FILE and --tls-cert FILE.',
    });
  }
  if (upstreamUrl === undefined && !flaws.includes('auth-passthrough')) return;
  if (classifyHost(URL.parse(upstreamUrl ?? '')?.hostname ?? '') !== 'loopback') {
    throw new BulwarkError('lab-needs-upstream', "The lab's upstream must be a URL on loopback.", {
      nextStep: 'Pass --upstream http://127.0.0.1:PORT/.',
    });
  }
}

export function resolveSettings(options: LabOptions): Settings {
  assertUsable(options);
  const flaws = new Set(options.flaws);
  const handles: HandleSettings = {
    keys: flaws.has('handle-owner') ? 'handle' : flaws.has('handle-key-collision') ? 'joined' : 'tuple',
    separator: ':',
    order: 'user-first',
    placement: 'structured',
    refusal: 'tool-error',
    argument: 'note_id',
    ...options.handles,
  };
  const ownerParts = handles.order === 'user-first' ? ['tenant-a', 'svc'] : ['svc', 'tenant-a'];
  const inputs = options.inputs ?? [...flaws].some((flaw) => flaw in INPUT_FLAWS);
  const maxSessions = options.maxSessions ?? 1000;
  return {
    has: (flaw) => flaws.has(flaw),
    auth: options.auth ?? true,
    port: options.port ?? 0,
    maxSessions,
    maxSessionsPerUser: options.maxSessionsPerUser ?? Math.min(200, Math.ceil(maxSessions / 2)),
    idleMs: options.idleMs ?? 30 * 60_000,
    requestsPerMinute: options.requestsPerMinute ?? (inputs ? 1000 : 600),
    tls: options.tls,
    bypass: options.bypass ?? 'batch',
    users: options.users ?? { owner: ownerParts.join(handles.separator), other: 'tenant-a' },
    handles,
    inputs,
    upstreamUrl: options.upstreamUrl,
  };
}
