import { groupBy } from '../../base/group.js';
import type { Report } from '../../findings/report.js';
import type { Outcome } from '../../findings/result.js';
import { acceptanceOf, type Finding, type ReviewedReport } from '../reviewed.js';
import { AUTHORIZATION_SECTIONS } from './authorization.js';
import { CLIENT_SECTIONS } from './client.js';
import { FEATURE_SECTIONS } from './features.js';
import type { Question, Section } from './question.js';
import { TRANSPORT_SECTIONS } from './transport.js';

export const CHECKLIST: readonly Section[] = [
  ...TRANSPORT_SECTIONS,
  ...AUTHORIZATION_SECTIONS,
  ...FEATURE_SECTIONS,
  ...CLIENT_SECTIONS,
];

export const ANSWERS = {
  no: 'No',
  open: 'Not checked',
  person: 'Needs a person',
  yes: 'Yes',
  'not-applicable': 'Not applicable',
} as const;

type Answer = keyof typeof ANSWERS;

/** What the reports say of one check. `absent` is a check of a command that was not run. */
export interface Standing {
  check: string;
  outcome: Outcome | 'absent';
  /** Whether every failure is waived or in the baseline. The answer is still no. */
  accepted: boolean;
}

export interface Row {
  question: Question;
  answer: Answer;
  standings: Standing[];
  /** What would settle an open row, and what is left for a person. */
  next: string[];
}

/** The first that any result has stands for the check: one pass does not make up for one gap. */
const PRECEDENCE: readonly Outcome[] = ['fail', 'error', 'skipped', 'pass', 'not-applicable'];

const STANDING_WORDS: Record<Standing['outcome'], string> = {
  fail: 'failed',
  error: 'ended in error',
  skipped: 'skipped',
  pass: 'passed',
  'not-applicable': 'not applicable',
  absent: 'not run',
};

export function standingText({ outcome, accepted }: Standing): string {
  return accepted ? 'failed, accepted' : STANDING_WORDS[outcome];
}

function rowOf(question: Question, byCheck: ReadonlyMap<string, Finding[]>): Row {
  const { checks = [], clues = [], person } = question;
  const standingOf = (check: string): Standing => {
    const results = byCheck.get(check) ?? [];
    const outcome = PRECEDENCE.find((one) => results.some((result) => result.outcome === one)) ?? 'absent';
    const accepted =
      outcome === 'fail' && results.every((result) => result.outcome !== 'fail' || acceptanceOf(result));
    return { check, outcome, accepted };
  };
  const standings = [
    ...checks.map(standingOf),
    ...clues.map(standingOf).filter(({ outcome }) => outcome === 'fail'),
  ];
  const steps = standings.flatMap(({ check, outcome }) => {
    const command: Report['command'] = check.startsWith('client-') ? 'audit-client' : 'audit';
    if (outcome === 'absent') return `Run \`mcp-bulwark ${command}\`.`;
    if (outcome !== 'skipped' && outcome !== 'error') return [];
    const gap = byCheck.get(check)?.find((result) => result.outcome === outcome);
    return gap?.enable ?? gap?.message ?? [];
  });
  const has = (outcome: Outcome): boolean => standings.some((standing) => standing.outcome === outcome);
  let answer: Answer = has('pass') ? 'yes' : 'not-applicable';
  const failures = standings
    .flatMap(({ check }) => byCheck.get(check) ?? [])
    .filter(({ outcome }) => outcome === 'fail');
  // A failure at `info` is an observation, for a person to weigh.
  if (failures.some(({ severity }) => severity !== 'info')) answer = 'no';
  else if (steps.length > 0) answer = 'open';
  else if (person || has('fail')) answer = 'person';
  return { question, answer, standings, next: [...new Set(steps), ...(person ? [person] : [])] };
}

/** Answers every question from the results of all the reports, the worst result deciding. */
export function answerChecklist(reports: readonly ReviewedReport[]): { title: string; rows: Row[] }[] {
  // In a scan, "not applicable" says that there was no such file, and nothing about the server.
  const telling = reports.flatMap(({ command, results }) =>
    results.filter(({ outcome }) => command !== 'scan' || outcome !== 'not-applicable'),
  );
  const byCheck = groupBy(telling, ({ check }) => check);
  return CHECKLIST.map(({ title, questions }) => ({
    title,
    rows: questions.map((question) => rowOf(question, byCheck)),
  }));
}

/** @example 'No: 2, Not checked: 5, Yes: 1' */
export function answerTally(rows: readonly Row[]): string {
  const byAnswer = groupBy(rows, ({ answer }): string => answer);
  return Object.entries(ANSWERS)
    .filter(([answer]) => byAnswer.has(answer))
    .map(([answer, words]) => `${words}: ${byAnswer.get(answer)?.length}`)
    .join(', ');
}

export const CHECKLIST_CAVEAT =
  'A yes holds for what the checks reached: the endpoints, users and tools that the run was given.';
