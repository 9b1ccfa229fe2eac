import type { AdvisoryRow } from '../advisory.js';

export const NUGET: readonly AdvisoryRow[] = [
  {
    id: 'GHSA-x863-g495-4cjc',
    severity: 'high',
    summary: "Users whose tokens have no user id claim can use each other's sessions",
    url: 'https://github.com/modelcontextprotocol/csharp-sdk/security/advisories/GHSA-x863-g495-4cjc',
    affects: [
      ['modelcontextprotocol.aspnetcore', '0.0.0', '1.4.2'],
      ['modelcontextprotocol.aspnetcore', '2.0.0', '2.3.1'],
    ],
  },
];
