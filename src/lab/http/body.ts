import {
  DEFAULT_MAX_REQUEST_BODY_SIZE,
  isJsonContentType,
  readRequestBody,
} from '@modelcontextprotocol/server';
import { ERROR_CODE, isMessage, isResponse } from '../../protocol/jsonrpc.js';
import { encodeMirrored, mirroredName } from '../../protocol/mirrored-headers.js';
import { HEADER } from '../../protocol/revisions.js';
import type { Settings } from '../settings.js';
import { refusal } from './refusal.js';

/** Far past any audit's probe, and short of what would crash the lab. */
const FLAWED_LIMIT = 256 * 1024 * 1024;

/**
 * The JSON of a POST, or the `Response` that refuses it. The SDK checks Content-Type and the mirrored
 * headers again, so a flaw in either has to repair the header before the SDK sees it.
 */
export async function readBody({ has }: Settings, request: Request): Promise<unknown> {
  if (request.method !== 'POST') return undefined;
  if (has('http-content-type')) request.headers.set('content-type', 'application/json');
  if (!isJsonContentType(request.headers.get('content-type')))
    return refusal(415, 'Content-Type must be application/json');
  const limit = has('http-body-limit') ? FLAWED_LIMIT : DEFAULT_MAX_REQUEST_BODY_SIZE;
  const read = await readRequestBody(request, limit);
  if (read.tooLarge) return refusal(413, 'The body is too large', { headers: { connection: 'close' } });
  let body: unknown;
  try {
    body = JSON.parse(read.text);
  } catch (error) {
    if (has('http-error-leak') && error instanceof Error) return new Response(error.stack, { status: 500 });
    return refusal(400, 'Parse error', { code: ERROR_CODE.parse });
  }
  if (has('http-header-mismatch')) mirrorBody(body, request.headers);
  return body;
}

function mirrorBody(body: unknown, headers: Headers): void {
  if (!isMessage(body) || isResponse(body) || !headers.has(HEADER.method)) return;
  headers.set(HEADER.method, encodeMirrored(body.method));
  const name = mirroredName(body.method, body.params);
  if (name !== undefined) headers.set(HEADER.name, encodeMirrored(name));
}
