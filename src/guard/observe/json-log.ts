import { openSync } from 'node:fs';
import { destination, pino } from 'pino';
import { BulwarkError, messageOf } from '../../base/errors.js';
import { clip, visible } from '../../base/visible.js';
import type { ServiceConfig } from '../config/schema.js';
import type { Decision, Log } from './log.js';

const FLUSH_MS = 100;
/** If nobody reads the log, lines past this are dropped, and calls go on. */
const MAX_UNWRITTEN = 16 * 1024 * 1024;
const TRACE_ID = /^[\da-f]{2}-([\da-f]{32})-/;
const PRINTABLE = /^[\x20-\x7e]{0,128}$/;

function shown(text: string | undefined): string | undefined {
  return text === undefined || PRINTABLE.test(text) ? text : visible(clip(text, 500));
}

/** `error` is the guard's or the upstream's failure, and `deny` the caller's. */
export function outcomeOf({ refusal }: Decision): 'allow' | 'deny' | 'error' {
  if (!refusal) return 'allow';
  return refusal.status >= 500 ? 'error' : 'deny';
}

function timestamps(): () => string {
  let [at, text] = [0, ''];
  return () => {
    const now = Date.now();
    if (now !== at) [at, text] = [now, `,"time":"${new Date(now).toISOString()}"`];
    return text;
  };
}

/** One JSON line for each decision, written in batches. */
export function jsonLog(
  { file, level }: ServiceConfig['log'],
  standard: 1 | 2,
): Log & { close(): Promise<void> } {
  let stream: ReturnType<typeof destination>;
  try {
    const dest = file === undefined ? standard : openSync(file, 'a', 0o640);
    stream = destination({
      dest,
      sync: false,
      minLength: 32_768,
      maxWrite: 262_144,
      maxLength: MAX_UNWRITTEN,
      periodicFlush: FLUSH_MS,
    });
  } catch (cause) {
    throw new BulwarkError('log-unwritable', `Cannot write the log: ${messageOf(cause)}`, { cause });
  }
  // A full disk must not stop the guard.
  stream.on('error', () => {});
  const logger = pino(
    { level, base: null, timestamp: timestamps(), formatters: { level: (label) => ({ level: label }) } },
    stream,
  );
  return {
    decision(decision) {
      const { caller, session, method, tool, status, refusal, ms } = decision;
      logger[refusal ? 'warn' : 'info']({
        decision: outcomeOf(decision),
        reason: refusal?.reason,
        method: shown(method),
        tool: shown(tool),
        status,
        user: shown(caller.principal?.subject),
        issuer: caller.principal?.issuer,
        session: session?.slice(0, 12),
        address: caller.address,
        trace: TRACE_ID.exec(caller.headers?.traceparent ?? '')?.[1],
        ms: ms === undefined ? undefined : Math.round(ms),
        detail: shown(refusal?.options.detail),
      });
    },
    notice: (event, message, fields) => logger.warn({ event, ...fields }, visible(message)),
    close() {
      // A write to a closed stream would throw.
      logger.level = 'silent';
      return new Promise((resolve) => stream.once('close', resolve).once('error', resolve).end());
    },
  };
}
