import type { Advisory, Ecosystem } from './advisory.js';

/** Names are in the canonical form of their registry. */
export const ADVISORIES: Record<Ecosystem, Record<string, readonly Advisory[]>> = {
  npm: {},
  pypi: {},
  go: {},
  rubygems: {
    mcp: [
      {
        id: 'GHSA-qvqr-5cv7-wh35',
        cve: 'CVE-2026-33946',
        severity: 'high',
        summary: "A second GET with the session id takes over the session's stream",
        fixed: '0.9.2',
        url: 'https://github.com/modelcontextprotocol/ruby-sdk/security/advisories/GHSA-qvqr-5cv7-wh35',
      },
    ],
  },
  nuget: {},
};
