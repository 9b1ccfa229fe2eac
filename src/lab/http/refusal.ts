/** An HTTP refusal with a JSON-RPC error for a body, as the SDKs write theirs. */
export function refusal(
  status: number,
  message: string,
  { code = -32000, headers = {} }: { code?: number; headers?: Record<string, string> } = {},
): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status, headers });
}

/** Foreign, unknown and ended sessions all get this one answer. */
export function sessionNotFound(): Response {
  return refusal(404, 'Session not found');
}

export function tooManySessions(): Response {
  return refusal(503, 'Too many sessions', { headers: { 'retry-after': '60' } });
}

export function methodNotAllowed(allow: string): Response {
  return refusal(405, 'Method not allowed', { headers: { allow } });
}
