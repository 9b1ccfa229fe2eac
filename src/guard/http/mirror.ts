import type { Envelope } from '../../protocol/envelope.js';
import { ERROR_CODE, isRequest } from '../../protocol/jsonrpc.js';
import { decodeMirrored, mirroredName } from '../../protocol/mirrored-headers.js';
import { HEADER, MODERN_REVISION } from '../../protocol/revisions.js';
import { revisionIn } from '../pipeline/parse.js';
import { invalid, type Refusal } from '../pipeline/refusal.js';
import { type HttpRequest, headerOf } from './messages.js';

function mismatch(header: string): Refusal {
  return invalid(
    'header-mismatch',
    `${header} is missing, or does not match the body`,
    ERROR_CODE.headerMismatch,
  );
}

/**
 * Refuses headers that contradict the body, in either era: whatever stands before or behind the guard may
 * believe them (Streamable HTTP, Server Validation). Only a request of the modern era has to have them.
 */
export function checkMirrored(request: HttpRequest, { message }: Envelope): Refusal | undefined {
  if (!('method' in message)) return undefined;
  const revision = revisionIn(message);
  const version = headerOf(request, HEADER.version);
  const required = revision !== undefined && isRequest(message);
  if (required && version !== revision) return mismatch('MCP-Protocol-Version');
  if (
    revision === undefined &&
    version === MODERN_REVISION &&
    isRequest(message) &&
    message.method !== 'initialize'
  )
    return invalid(
      'meta-missing',
      'This revision needs its protocolVersion in params._meta',
      ERROR_CODE.invalidParams,
    );
  const method = headerOf(request, HEADER.method);
  if (method === undefined ? required : method !== message.method) return mismatch('Mcp-Method');
  const name = headerOf(request, HEADER.name);
  if (name === undefined && (!required || message.method === 'tasks/result')) return undefined;
  const expected = mirroredName(message.method, message.params);
  return expected === undefined || (name !== undefined && decodeMirrored(name) === expected)
    ? undefined
    : mismatch('Mcp-Name');
}
