import { createHash } from 'node:crypto';
import type { ReviewedReport } from '../reviewed.js';
import { runOf, serverFacts, serverTraits, titleOf } from '../wording.js';
import { checklistView } from './checklist.js';
import { resultsView } from './results.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';
import { summaryView } from './summary.js';
import { type Content, html, type Markup } from './template.js';
import { code, factList, hint } from './text.js';

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** A second line of defence: only our own script and style apply, and nothing is fetched. */
const POLICY = `default-src 'none'; script-src ${hashOf(SCRIPT)}; style-src ${hashOf(STYLE)}; base-uri 'none'; form-action 'none'`;

function serversView({ servers }: ReviewedReport): Content {
  if (servers.length === 0) return hint('The report names no server.');
  return servers.map(
    (server) => html`
      <div class="card server">
        <h3>${server.name} ${hint(serverTraits(server))}</h3>
        ${factList(serverFacts(server), code)}
      </div>`,
  );
}

function bodyOf(report: ReviewedReport): Markup {
  const sections = Object.entries({
    Summary: summaryView(report),
    Results: resultsView(report),
    Checklist: checklistView(report),
    Servers: serversView(report),
  });
  const target = report.command === 'audit' && report.servers.length === 1 && report.servers[0]?.target;
  return html`
    <header>
      <div>
        <h1>${titleOf(report)}</h1>
        <p class="hint">${target && html`${code(target)} · `}${runOf(report)}</p>
      </div>
      <nav aria-label="Sections">${sections.map(([title]) => html`<a href="#${title.toLowerCase()}">${title}</a>`)}</nav>
    </header>
    <main>
      ${sections.map(([title, view]) => html`<section id="${title.toLowerCase()}"><h2>${title}</h2>${view}</section>`)}
    </main>`;
}

/** One file that works offline. Without its script it lacks only the filters. */
export function renderHtml(report: ReviewedReport): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${html`<title>${titleOf(report)}</title>`.text}
<style>${STYLE}</style>
</head>
<body>
${bodyOf(report).text}
<script>${SCRIPT}</script>
</body>
</html>
`;
}
