import type { ServerResponse } from 'node:http';
import {
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  originValidationResponse,
} from '@modelcontextprotocol/server';
import { HEADER } from '../../protocol/revisions.js';
import type { Settings } from '../settings.js';

/** What stands between a web page and the server: CORS, Host and Origin (Transports, Security). */
export function screenBrowsers(
  { has }: Settings,
  request: Request,
  outgoing: ServerResponse,
): Response | undefined {
  const origin = request.headers.get('origin');
  if (has('http-cors') && origin) {
    outgoing.setHeader('access-control-allow-origin', origin);
    outgoing.setHeader('access-control-allow-credentials', 'true');
    outgoing.setHeader('access-control-expose-headers', HEADER.session);
    if (request.method === 'OPTIONS') return allowPreflight(request);
  }
  if (has('http-dns-rebinding')) {
    // The usual same-origin test. After rebinding, the page chooses both sides of it.
    if (origin?.replace(/^https?:\/\//, '') === request.headers.get('host')) return undefined;
  } else {
    const refused = hostHeaderValidationResponse(request, localhostAllowedHostnames());
    if (refused) return refused;
  }
  return has('http-origin') ? undefined : originValidationResponse(request, localhostAllowedOrigins());
}

function allowPreflight(request: Request): Response {
  const headers = {
    'access-control-allow-methods': 'GET, POST, DELETE',
    'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? '',
  };
  return new Response(null, { status: 204, headers });
}
