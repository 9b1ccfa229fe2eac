import type { ServerResponse } from 'node:http';
import type { Caller } from '../caller.js';
import type { Session } from './sessions.js';

/** A request that has passed the checks that all transports share. */
export interface Exchange<T> {
  request: Request;
  body: unknown;
  outgoing: ServerResponse;
  caller: Caller;
  /** The session that the request names, which the caller may use. */
  session: Session<T> | undefined;
}

/** One way of serving MCP over HTTP, whose sessions run on transports of type `T`. */
export interface Endpoint<T> {
  sessionOf(request: Request): Session<T> | undefined;
  serve(exchange: Exchange<T>): Promise<Response | undefined>;
}
