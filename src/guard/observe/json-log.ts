import { closeSync, openSync } from 'node:fs';
import { fileError } from '../../base/files.js';
import { clip, visible } from '../../base/visible.js';
import type { ServiceConfig } from '../config/schema.js';
import { LineWriter } from './line-writer.js';
import type { Decision, Log } from './log.js';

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

function openLog(file: string): number {
  try {
    return openSync(file, 'a', 0o640);
  } catch (cause) {
    throw fileError('log-unwritable', `Cannot write ${file}`, cause);
  }
}

/** One JSON line for each decision. */
export function jsonLog(
  { file, level }: ServiceConfig['log'],
  standard: 1 | 2,
): Log & { close(): Promise<void> } {
  const fd = file === undefined ? standard : openLog(file);
  const lines = new LineWriter(fd);
  let [stampedAt, stamp] = [0, ''];
  const time = (): string => {
    const now = Date.now();
    if (now !== stampedAt) [stampedAt, stamp] = [now, new Date(now).toISOString()];
    return stamp;
  };
  return {
    decision(decision) {
      const { caller, session, method, tool, status, refusal, ms } = decision;
      if (level === 'silent' || (level === 'warn' && !refusal)) return;
      const line = {
        level: refusal ? 'warn' : 'info',
        time: time(),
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
      };
      lines.add(JSON.stringify(line));
    },
    notice(event, message, fields) {
      if (level !== 'silent')
        lines.add(
          JSON.stringify({ level: 'warn', time: time(), event, ...fields, message }, (_, value) =>
            typeof value === 'string' ? visible(value) : value,
          ),
        );
    },
    async close() {
      await lines.close();
      if (file !== undefined) closeSync(fd);
    },
  };
}
