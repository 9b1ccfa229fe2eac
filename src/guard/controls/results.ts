import { type Control, resultIn, withResult } from '../pipeline/control.js';

/** What one user may see, a shared cache must not hand to another (Caching, Cache Scope). */
export const privateCaching: Control = {
  fromServer: (envelope) =>
    resultIn(envelope)?.cacheScope === 'public' ? withResult(envelope, { cacheScope: 'private' }) : undefined,
};

/** Where a stack trace of JavaScript, Java, .NET, Python, Go or Ruby starts. */
const STACK_TRACE =
  /(?:\n|\\n)(?: {2,8}|\t|\\t)at \S|Traceback \(most recent call last\)|goroutine \d+ \[|\.rb:\d+:in /;

/** Cuts stack traces, with their paths and versions, out of JSON-RPC errors. */
export const quietErrors: Control = {
  fromServer({ message }) {
    const error = 'error' in message ? message.error : undefined;
    if (!error || !STACK_TRACE.test(JSON.stringify(error))) return undefined;
    const [before] = String(error.message).split(STACK_TRACE, 1);
    return {
      replace: { ...message, error: { code: error.code, message: before?.trim() || 'Internal error' } },
    };
  },
};
