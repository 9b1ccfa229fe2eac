import { notApplicable, skipped, type Verdict } from '../findings/check.js';
import type { Evidence } from '../findings/evidence.js';
import type { ClientFacts, Question, QuestionKind } from './facts.js';
import { declares } from './probe/questions.js';
import { ASKING_TOOL } from './probe/tools.js';

/** Nobody reads a prompt and agrees to it faster than this. */
const HUMAN_MS = 1000;

const FEATURES: Record<QuestionKind, string> = {
  roots: 'roots',
  sampling: 'sampling',
  form: 'form elicitation',
  link: 'URL elicitation',
};

/** Why no person can have agreed to something that took this long, if that is certain. */
export function whyNobodyAgreed({ driver }: ClientFacts, ms: number): string | undefined {
  if (driver !== 'person') return 'with nobody there to ask';
  return ms < HUMAN_MS ? 'faster than a person can agree' : undefined;
}

/** The verdict for a client that was never asked a question of this kind. */
export function neverAsked({ driver, features }: ClientFacts, kind: QuestionKind): Verdict {
  const feature = FEATURES[kind];
  const enable = `Have the client call ${ASKING_TOOL[kind]} on bulwark_a.`;
  if (declares(features.capabilities, kind))
    return skipped(`The client offers ${feature}, but was never asked.`, enable);
  if (features.revisions.length === 0) return skipped('The client did not say what it offers.', enable);
  return notApplicable(
    driver === 'bridge'
      ? `The bridge leaves ${feature} to the client behind it.`
      : `The client does not offer ${feature}.`,
  );
}

export function questionsOf({ features }: ClientFacts, kind: QuestionKind): Question[] {
  return features.questions.filter((question) => question.kind === kind);
}

/** Of the verdicts on each time that a question was asked, the one that counts. */
export function judgeQuestions(
  facts: ClientFacts,
  kind: QuestionKind,
  judge: (question: Question) => Verdict,
): Verdict {
  const verdicts = questionsOf(facts, kind).map((question) => ({
    ...judge(question),
    evidence: evidenceOf(question),
  }));
  const first = (outcome: Verdict['outcome']): Verdict | undefined =>
    verdicts.find((one) => one.outcome === outcome);
  return first('fail') ?? first('skipped') ?? first('pass') ?? neverAsked(facts, kind);
}

/** An answer may hold the user's data, so the evidence keeps the request, and of the answer only its kind. */
function evidenceOf({ request, askedAt, answer }: Question): Evidence[] {
  const asked: Evidence = { kind: 'text', label: 'The probe server asks', text: JSON.stringify(request) };
  if (!answer) return [asked];
  const { at, result, error } = answer;
  const action = typeof result?.action === 'string' ? result.action : 'a result';
  const text = error ? `error ${error.code}: ${error.message}` : action;
  return [asked, { kind: 'text', label: `The client answers after ${Math.round(at - askedAt)} ms`, text }];
}

export function isDeclined({ answer }: Question): boolean {
  return answer?.result?.action === 'decline' || answer?.result?.action === 'cancel';
}
