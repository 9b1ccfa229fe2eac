import type { AdvisoryRow } from '../advisory.js';

export const GO: readonly AdvisoryRow[] = [
  {
    id: 'GHSA-wvj2-96wp-fq3f',
    cve: 'CVE-2026-27896',
    severity: 'high',
    summary: 'JSON-RPC keys are matched in any letter case, which gets past a filter in front',
    url: 'https://pkg.go.dev/vuln/GO-2026-4569',
    affects: [['github.com/modelcontextprotocol/go-sdk', '0.0.0', '1.3.1']],
  },
  {
    id: 'GHSA-xw59-hvm2-8pj6',
    cve: 'CVE-2026-34742',
    severity: 'high',
    summary: 'HTTP servers on localhost are open to DNS rebinding by default',
    url: 'https://pkg.go.dev/vuln/GO-2026-5771',
    affects: [['github.com/modelcontextprotocol/go-sdk', '0.0.0', '1.4.0']],
  },
  {
    id: 'GHSA-q382-vc8q-7jhj',
    severity: 'high',
    summary: 'The JSON parser mishandles null characters',
    url: 'https://pkg.go.dev/vuln/GO-2026-4770',
    affects: [['github.com/modelcontextprotocol/go-sdk', '0.0.0', '1.4.1']],
  },
  {
    id: 'GHSA-89xv-2j6f-qhc8',
    cve: 'CVE-2026-33252',
    severity: 'high',
    summary: 'A web page can call the tools of an HTTP server that has no authentication',
    url: 'https://pkg.go.dev/vuln/GO-2026-4773',
    affects: [['github.com/modelcontextprotocol/go-sdk', '0.0.0', '1.4.1']],
  },
];
