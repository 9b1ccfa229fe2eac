import { escapeMarkup } from '../markup.js';
import type { ReviewedReport } from '../reviewed.js';
import { noteText, titleOf } from '../wording.js';
import { type TestCase, testCasesOf } from './test-cases.js';

const ELEMENTS = { failed: 'failure', error: 'error', skipped: 'skipped', tolerated: 'skipped' } as const;

function attributesOf(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeMarkup(String(value))}"`))
    .join('');
}

function caseElement({ check, name, status, message, severity, details, location }: TestCase): string {
  const head = `    <testcase${attributesOf({ classname: check, name: `${check}: ${name}`, file: location?.file, line: location?.line })}`;
  if (status === 'passed') return `${head}/>`;
  const tag = ELEMENTS[status];
  const type = status === 'failed' ? severity : undefined;
  const body = [message, ...details].map(escapeMarkup).join('\n');
  return `${head}>\n      <${tag}${attributesOf({ message, type })}>${body}</${tag}>\n    </testcase>`;
}

export function renderJunit(report: ReviewedReport): string {
  const cases = testCasesOf(report);
  const having = (tag: string): number =>
    cases.filter(({ status }) => status !== 'passed' && ELEMENTS[status] === tag).length;
  const totals = {
    name: titleOf(report),
    tests: cases.length,
    failures: having('failure'),
    errors: having('error'),
    time: (report.durationMs / 1000).toFixed(3),
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributesOf(totals)}>`,
    `  <testsuite${attributesOf({ ...totals, skipped: having('skipped'), timestamp: report.startedAt.slice(0, 19) })}>`,
    ...cases.map(caseElement),
    `    <system-out>${report.notes.map((note) => escapeMarkup(noteText(note))).join('\n')}</system-out>`,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
