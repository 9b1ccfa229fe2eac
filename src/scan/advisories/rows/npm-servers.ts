import type { AdvisoryRow } from '../advisory.js';

export const NPM_SERVERS: readonly AdvisoryRow[] = [
  {
    id: 'CVE-2025-6514',
    severity: 'critical',
    summary: "A server's authorization URL runs commands on the client's machine",
    url: 'https://www.cve.org/CVERecord?id=CVE-2025-6514',
    affects: [['mcp-remote', '0.0.5', '0.1.16']],
  },
  {
    id: 'GHSA-7f8r-222p-6f5g',
    cve: 'CVE-2025-49596',
    severity: 'critical',
    summary: 'The proxy starts commands for anyone, without authentication',
    url: 'https://github.com/modelcontextprotocol/inspector/security/advisories/GHSA-7f8r-222p-6f5g',
    affects: [['@modelcontextprotocol/inspector', '0.0.0', '0.14.1']],
  },
  {
    id: 'GHSA-g9hg-qhmf-q45m',
    cve: 'CVE-2025-58444',
    severity: 'high',
    summary: "A server's redirect URI runs script in the inspector, and through it commands",
    url: 'https://github.com/modelcontextprotocol/inspector/security/advisories/GHSA-g9hg-qhmf-q45m',
    affects: [['@modelcontextprotocol/inspector', '0.0.0', '0.16.6']],
  },
  {
    id: 'GHSA-hc55-p739-j48w',
    cve: 'CVE-2025-53110',
    severity: 'high',
    summary: "A folder that shares an allowed folder's prefix is served too",
    url: 'https://github.com/modelcontextprotocol/servers/security/advisories/GHSA-hc55-p739-j48w',
    affects: [
      ['@modelcontextprotocol/server-filesystem', '0.0.0', '0.6.4'],
      ['@modelcontextprotocol/server-filesystem', '2025.0.0', '2025.7.1'],
    ],
  },
  {
    id: 'GHSA-q66q-fx2p-7w4m',
    cve: 'CVE-2025-53109',
    severity: 'high',
    summary: 'A symlink leads out of the allowed folders',
    url: 'https://github.com/modelcontextprotocol/servers/security/advisories/GHSA-q66q-fx2p-7w4m',
    affects: [
      ['@modelcontextprotocol/server-filesystem', '0.0.0', '0.6.4'],
      ['@modelcontextprotocol/server-filesystem', '2025.0.0', '2025.7.1'],
    ],
  },
  {
    id: 'GHSA-gjv4-ghm7-q58q',
    cve: 'CVE-2025-53355',
    severity: 'high',
    summary: 'Tool arguments reach a shell',
    url: 'https://github.com/Flux159/mcp-server-kubernetes/security/advisories/GHSA-gjv4-ghm7-q58q',
    affects: [['mcp-server-kubernetes', '0.0.0', '2.5.0']],
  },
  {
    id: 'CVE-2025-53967',
    severity: 'high',
    summary: 'Tool arguments reach a shell through the fallback to curl',
    url: 'https://www.cve.org/CVERecord?id=CVE-2025-53967',
    affects: [['figma-developer-mcp', '0.0.0', '0.6.3']],
  },
];
