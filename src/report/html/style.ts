const COLOURS = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --text: #1b2028; --soft: #566070; --line: #d5dae1;
  --link: #0b57c2; --purple: #8a1a9b; --red: #b4231c; --amber: #845400; --blue: #17608f; --green: #176b37;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --card: #181c23; --well: #212731; --text: #e5e9ef; --soft: #a1abba; --line: #363e4b;
    --link: #85b6ff; --purple: #e5a1f3; --red: #ff948b; --amber: #ebbb55; --blue: #7fc4ee; --green: #74d397;
  }
}
.card, .info, .not-applicable { --tone: var(--soft); }
.critical { --tone: var(--purple); }
.high, .error, .no, .failed { --tone: var(--red); }
.medium, .skipped, .open, .incomplete, .qualified { --tone: var(--amber); }
.low, .accepted, .person { --tone: var(--blue); }
.pass, .yes, .clean { --tone: var(--green); }
`;

const PAGE = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 70rem; margin: 0 auto; padding: 1.5rem 1.25rem 4rem; overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page);
}
header { display: flex; flex-wrap: wrap; gap: .5rem 2rem; justify-content: space-between; align-items: baseline; }
nav { display: flex; flex-wrap: wrap; gap: 0 1.25rem; }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.2rem; }
h3 { margin: 1.25rem 0 .25rem; font-size: 1rem; }
#summary h2 { margin-top: 1.25rem; }
p, ul, dl, figure { margin: .5rem 0; }
a { color: var(--link); text-underline-offset: .2em; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; unicode-bidi: isolate; }
pre { margin: .25rem 0; padding: .6rem .75rem; border-radius: 6px; background: var(--well); white-space: pre-wrap; overflow: hidden; }
ins { color: var(--green); font-weight: 600; }
del { color: var(--red); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .25rem 1.25rem; }
dd { margin: 0; }
dt, figcaption, .hint { color: var(--soft); font-size: .875rem; font-weight: 400; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .4rem .75rem; border-top: 1px solid var(--line); text-align: left; vertical-align: baseline; }
th { white-space: nowrap; }
thead th { border: 0; color: var(--soft); font-size: .8rem; }
.overview { background: var(--card); border-radius: 8px; box-shadow: 0 0 0 1px var(--line); }
.overview td:last-child, .overview th:last-child { text-align: right; }
.questions { table-layout: fixed; }
.questions th:nth-child(3) { width: 9.75rem; }
.questions th:first-child { width: 3.5rem; }
.badge {
  display: inline-block; padding: 0 .55rem; border: 1px solid; border-radius: 1rem; white-space: nowrap;
  color: var(--tone); font-size: .8rem; font-weight: 600;
}
.verdict, .callout, .fix { padding: .6rem .9rem; border-left: 4px solid var(--tone); border-radius: 4px; background: var(--well); }
.verdict { margin-bottom: 1rem; padding: .9rem 1.1rem; border-width: 6px; background: color-mix(in srgb, var(--tone) 9%, var(--card)); }
.verdict strong { display: block; color: var(--tone); font-size: 1.25rem; }
.callout { --tone: var(--blue); }
.fix { --tone: var(--green); }
.enable { margin-bottom: 0; }
.enable + ul { margin-top: 0; }
`;

const RESULTS = `
#filters, fieldset { display: flex; flex-wrap: wrap; gap: .5rem 1.25rem; align-items: center; }
#filters { margin-bottom: 1rem; }
fieldset { width: 100%; margin: 0; padding: 0; border: 0; }
legend { float: left; padding: 0; }
select, button, [type=search] { padding: .25rem .5rem; border: 1px solid var(--soft); border-radius: 6px; font: inherit; color: inherit; background: var(--card); }
.grow { display: flex; flex: 1 1 12rem; gap: .4rem; align-items: center; white-space: nowrap; }
.grow input { flex: 1; min-width: 0; }
#filtered { display: none; }
.card { margin: .5rem 0; padding: 0 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.card[data-status] { border-left: 4px solid var(--tone); }
.card[open], .server { padding-bottom: .5rem; }
.server h3 { margin-top: .75rem; }
summary { cursor: pointer; }
.card > summary { display: flex; flex-wrap: wrap; gap: .25rem .75rem; align-items: baseline; padding: .55rem 0; }
.card > summary::before { content: '▸' / ''; color: var(--soft); }
.card[open] > summary::before { content: '▾' / ''; }
.title { flex: 1 1 16rem; }
[data-status=fail] .title, [data-status=accepted] .title { font-weight: 600; }
article { padding: .25rem 0; border-top: 1px solid var(--line); }
.where { display: flex; flex-wrap: wrap; gap: 0 .75rem; align-items: baseline; color: var(--soft); }
.where:empty { display: none; }
.exchange { margin: .25rem 0; }
.exchange summary code, .about summary { color: var(--soft); }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0 .75rem; }
.plot { width: 100%; max-width: 640px; }
.plot path { fill: none; stroke: var(--soft); }
.plot text { fill: var(--soft); font-size: 12px; }
.plot circle { fill: var(--tone); }
`;

const SEQUENCE = `
.sequence { max-width: 56rem; margin: 1rem 0; }
.lanes { display: grid; grid-template-columns: repeat(3, 1fr); }
.lanes b { justify-self: center; align-self: end; padding: .15rem .75rem; border: 1px solid var(--soft); border-radius: 6px; background: var(--well); }
.lanes b:first-child { justify-self: start; }
.lanes b:last-child { justify-self: end; }
.sequence ol {
  margin: 0 2rem; padding: .25rem 0; border: solid var(--soft); border-width: 0 1px; list-style: none; counter-reset: step;
  background: linear-gradient(var(--soft), var(--soft)) center / 1px 100% no-repeat; print-color-adjust: exact;
}
.sequence li { width: 50%; padding: .35rem 0; counter-increment: step; text-align: center; }
.sequence .left { --actor: var(--text); }
.sequence .right { --actor: var(--tone); margin-left: 50%; }
.sequence p { margin: 0 .75rem; font-size: .875rem; }
.sequence p::before { content: counter(step) '. '; font-weight: 600; }
.arrow { position: relative; display: block; padding: .15rem .9rem 0; border-bottom: 2px solid; color: var(--actor); }
.answer { border-bottom-style: dashed; }
.arrow::after { content: ''; position: absolute; bottom: -7px; border: 6px solid transparent; }
.left .ask::after, .right .answer::after { right: -1px; border-left: 10px solid; border-right: 0; }
.left .answer::after, .right .ask::after { left: -1px; border-right: 10px solid; border-left: 0; }
.seen { display: block; margin: .15rem .75rem; padding: .25rem .5rem; border: 1px solid var(--tone); border-radius: 6px; background: var(--well); }
`;

const MEDIA = `
@media screen and (max-width: 40rem) {
  thead { display: none; }
  tr { display: flex; flex-wrap: wrap; gap: .15rem .75rem; padding: .5rem .25rem; border-top: 1px solid var(--line); }
  th, td { width: auto !important; padding: 0; border: 0; }
  .sequence ol { margin: 0 .5rem; }
}
@media print {
  @page { margin: 15mm; }
  html { font-size: 10pt; }
  body { max-width: none; padding: 0 1px; background: none; font-size: 1rem; }
  pre { border: 1px solid var(--line); }
  .pair { display: block; }
  code, pre { font-size: 8pt; }
  nav, #filters { display: none; }
  #filtered { display: block; }
  a { color: inherit; text-decoration: none; }
  h2, h3, summary, figcaption { break-after: avoid; }
  tr, .sequence, .plot, .fix, .server { break-inside: avoid; }
}
`;

export const STYLE: string = COLOURS + PAGE + RESULTS + SEQUENCE + MEDIA;
