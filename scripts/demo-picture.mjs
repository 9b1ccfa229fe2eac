// Runs the demo, and draws the top of its output and its closing line as docs/demo.svg.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const COLOURS = { 31: '#ff7b72', 32: '#56d364', 33: '#e3b341', 35: '#d2a8ff', 36: '#79c0ff' };
const [CELL, ROW, MARGIN] = [8.45, 21, 18];

const main = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const output = execFileSync(process.execPath, [main, 'demo'], { env: { FORCE_COLOR: '1' }, encoding: 'utf8' })
  .trimEnd()
  .split('\n');
const lines = [
  '$ mcp-bulwark demo',
  ...output.slice(
    0,
    output.findIndex((line) => line.includes('What the audits saw')),
  ),
  output.at(-2),
];

let columns = 0;
const rows = lines.map((line, row) => {
  let column = 0;
  const spans = `0m${line}`.split('\x1b[').flatMap((piece) => {
    const [, code, text] = /^(\d+)m(.*)$/.exec(piece);
    const style = code === '1' ? ' font-weight="bold"' : COLOURS[code] ? ` fill="${COLOURS[code]}"` : '';
    const x = (MARGIN + column * CELL).toFixed(1);
    column += text.length;
    return text.trim()
      ? `<tspan x="${x}"${style}>${text.replace(/[<&]/g, (char) => `&#${char.charCodeAt(0)};`)}</tspan>`
      : [];
  });
  columns = Math.max(columns, column);
  return `<text y="${MARGIN + 14 + row * ROW}" xml:space="preserve">${spans.join('')}</text>`;
});

const size = `width="${Math.ceil(2 * MARGIN + columns * CELL)}" height="${2 * MARGIN + lines.length * ROW}"`;
writeFileSync(
  new URL('../docs/demo.svg', import.meta.url),
  `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#e6edf3">
<title>The output of mcp-bulwark demo</title>
<rect ${size} rx="8" fill="#0d1117"/>
${rows.join('\n')}
</svg>
`,
);
