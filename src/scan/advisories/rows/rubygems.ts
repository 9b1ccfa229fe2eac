import type { AdvisoryRow } from '../advisory.js';

export const RUBYGEMS: readonly AdvisoryRow[] = [
  {
    id: 'GHSA-qvqr-5cv7-wh35',
    cve: 'CVE-2026-33946',
    severity: 'high',
    summary: "A second GET with the session id takes over the session's stream",
    url: 'https://github.com/modelcontextprotocol/ruby-sdk/security/advisories/GHSA-qvqr-5cv7-wh35',
    affects: [['mcp', '0.0.0', '0.9.2']],
  },
  {
    id: 'GHSA-5p9g-j988-pcwv',
    cve: 'CVE-2026-67431',
    severity: 'high',
    summary: "Whoever has a session's id can post into it",
    url: 'https://github.com/modelcontextprotocol/ruby-sdk/security/advisories/GHSA-5p9g-j988-pcwv',
    affects: [['mcp', '0.0.0', '0.23.0']],
  },
  {
    id: 'GHSA-52jp-gj8w-j6xh',
    cve: 'CVE-2026-67430',
    severity: 'medium',
    summary: 'Streamable HTTP sessions have no cap and no expiry',
    url: 'https://github.com/modelcontextprotocol/ruby-sdk/security/advisories/GHSA-52jp-gj8w-j6xh',
    affects: [['mcp', '0.0.0', '0.23.0']],
  },
  {
    id: 'GHSA-h669-8m4g-r2hc',
    cve: 'CVE-2026-67432',
    severity: 'high',
    summary: 'HTTP servers read bodies of any size',
    url: 'https://github.com/modelcontextprotocol/ruby-sdk/security/advisories/GHSA-h669-8m4g-r2hc',
    affects: [['mcp', '0.0.0', '0.23.0']],
  },
  {
    id: 'GHSA-rjr6-rcgv-9m7m',
    cve: 'CVE-2026-63118',
    severity: 'medium',
    summary: 'HTTP servers check neither Host nor Origin',
    url: 'https://github.com/modelcontextprotocol/ruby-sdk/security/advisories/GHSA-rjr6-rcgv-9m7m',
    affects: [['mcp', '0.0.0', '0.23.0']],
  },
  {
    id: 'GHSA-7683-3w9x-ch42',
    cve: 'CVE-2026-63119',
    severity: 'medium',
    summary: 'The stdio transports buffer lines of any length',
    url: 'https://github.com/modelcontextprotocol/ruby-sdk/security/advisories/GHSA-7683-3w9x-ch42',
    affects: [['mcp', '0.0.0', '0.23.0']],
  },
];
