/** Revisions that open with `initialize`, oldest first. */
export const LEGACY_REVISIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'] as const;
export const LATEST_LEGACY_REVISION = '2025-11-25';
/** The stateless revision: no handshake and no sessions. */
export const MODERN_REVISION = '2026-07-28';

export type Era = 'legacy' | 'modern';

/** Keys of `_meta` in the modern revision. */
export const META = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
} as const;

/** Header names in lower case, as Node presents them. */
export const HEADER = {
  session: 'mcp-session-id',
  version: 'mcp-protocol-version',
  method: 'mcp-method',
  name: 'mcp-name',
  lastEventId: 'last-event-id',
} as const;

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';
