import { LEGACY_REVISIONS } from '../protocol/revisions.js';
import type { ClientProfile, Connection } from './connection.js';
import { connectionError } from './connection-error.js';
import type { Dialer, Mode } from './dialer.js';
import type { Exchange, HeaderMap } from './exchange.js';

/** One try at a handshake. It worked if the connection has a `revision`. */
export interface Opening {
  mode: Mode;
  connection: Connection;
  exchange: Exchange;
  /** The legacy revision that was asked for. */
  offered?: string;
  sentAt: number;
  receivedAt: number;
}

export interface DetectOptions {
  credentials?: HeaderMap;
  profile?: ClientProfile;
  /** Takes over each connection that opens, and must close it. Detection goes on unless this gives `false`. */
  onOpened(opening: Opening): Promise<unknown>;
  /** Hides secrets in what an error quotes from the server. */
  redact(text: string): string;
}

/** Legacy goes first: every such server must answer `initialize`, while some exit on `server/discover`. */
const HTTP_MODES: Mode[] = [
  { transport: 'http', era: 'legacy' },
  { transport: 'http', era: 'modern' },
  { transport: 'sse', era: 'legacy' },
];
const STDIO_MODES: Mode[] = [
  { transport: 'stdio', era: 'legacy' },
  { transport: 'stdio', era: 'modern' },
];

/** `npx` and `uvx` may download the server first. */
const START_FACTOR = 3;

/** Tries each way in which the target may answer, and gives the tries that failed. Throws if all do. */
export async function detect(dialer: Dialer, options: DetectOptions): Promise<Opening[]> {
  let answered: Opening | undefined;
  const refused: Opening[] = [];
  for (const mode of dialer.url ? HTTP_MODES : STDIO_MODES) {
    const opening = await negotiate(dialer, mode, options, patienceFor(dialer, mode, answered, refused[0]));
    const { status, failure } = opening.exchange;
    if (opening.connection.revision) {
      answered ??= opening;
      if ((await options.onOpened(opening)) === false) break;
    } else refused.push(opening);
    dialer.signal?.throwIfAborted();
    if (status === 429 || (failure && ['unreachable', 'certificate', 'too-large'].includes(failure.kind)))
      break;
  }
  if (!answered) throw connectionError(dialer, refused, options);
  return refused;
}

/** Silence is a usual way to lack an era, so once the server's pace is known we wait only a few times as long. */
function patienceFor({ timeoutMs }: Dialer, mode: Mode, answered?: Opening, refused?: Opening): number {
  if (answered) {
    const pace = answered.receivedAt - answered.sentAt;
    return mode.transport === 'sse' ? Math.min(timeoutMs, 200 + 2 * pace) : 2000 + 3 * pace;
  }
  const hung = refused?.exchange.failure?.kind === 'timeout' || refused?.exchange.failure?.kind === 'silent';
  if (hung) return Math.min(timeoutMs, 2000);
  return mode.transport === 'stdio' ? START_FACTOR * timeoutMs : timeoutMs;
}

/** A server should answer with a revision of its own, but some refuse every one that they do not know. */
async function negotiate(
  dialer: Dialer,
  mode: Mode,
  options: DetectOptions,
  timeoutMs: number,
): Promise<Opening> {
  const revisions: string[] = mode.era === 'legacy' ? [...LEGACY_REVISIONS] : [];
  for (;;) {
    const offered = revisions.pop();
    const sentAt = Date.now();
    const connection = dialer.dial(mode, options.credentials, { ...options.profile, revision: offered });
    const exchange = await connection.handshake({ timeoutMs });
    const opening = { mode, connection, exchange, offered, sentAt, receivedAt: Date.now() };
    if (connection.revision) return opening;
    await connection.close();
    const error = exchange.response?.error;
    const supported = JSON.stringify(error?.data ?? '').match(/\d{4}-\d\d-\d\d/g);
    const mayAcceptOlder = supported
      ? revisions.some((older) => supported.includes(older))
      : revisions.length > 0;
    if (!mayAcceptOlder || !/version/i.test(String(error?.message))) return opening;
  }
}
