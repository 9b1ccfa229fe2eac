import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { type Binding, codeAround, type Step } from '../flow/frame.js';
import { predictableBy } from '../flow/origins.js';
import { has, literalOf, originsOf, type Value } from '../flow/value.js';
import { importsSdk, servesHttp } from '../serving.js';
import { BEST_PRACTICES, type Finding, judgeHandlers, judgeHttp } from './findings.js';
import { publicTables, SESSION_HEADER, SESSIONS, tableOf } from './tables.js';

/** The SDKs' options and the header itself. */
const SESSION_ID = /^((mcp[-_])session[-_]id|sessionIdGenerator|GetSessionID|session_id_generator)$/i;
/** Functions that make an id, by their name. `Generate` is mcp-go's `SessionIdManager`. */
const GENERATOR = /^_?(Generate|(gen|generate|new|create|make|next)_?(session_?id|handle))$/i;

function findingOf(step: Step, id: Value | undefined, about: string, what: string): Finding[] {
  const [origin] = originsOf(id, 'predictable');
  if (!origin || has(id, 'opaque')) return [];
  return [
    {
      step,
      at: origin.built,
      about,
      once: 'function',
      message: `${what} comes from ${origin.label}, so another user can guess it.`,
    },
  ];
}

/** Other services have sessions too. This one is sent as the header, or is the result of a tool. */
function isHandedOut({ servingOf }: CodeFacts, step: Binding): boolean {
  if (step.within !== step.run.entry.node) return false;
  if (!step.run.tool) return SESSION_HEADER.test(codeAround(step));
  return (
    new RegExp(`\\breturn\\b.*\\b${step.name}\\b`).test(codeAround(step)) && !servingOf(step.file).stdioOnly
  );
}

function sessionIds(facts: CodeFacts): Finding[] {
  const { accesses, bindings, calls, returns } = facts.flow;
  const ofSession = (step: Step, id: Value | undefined): Finding[] =>
    findingOf(step, id, 'session id', 'The session id');
  // The option may be the id, a function of the project, or a library's generator.
  const generatedBy = (value: Value): Value | undefined =>
    value.closure ? returns.get(value.closure.node)?.value : (predictableBy(value.ref ?? '') ?? value);
  const isServer = ({ file }: Step): boolean =>
    servesHttp(file) || (importsSdk(file) && !facts.servingOf(file).stdioOnly);
  const named = [
    ...bindings.flatMap((step) => {
      const isId =
        SESSION_ID.test(step.name) ||
        (!!step.value.closure && GENERATOR.test(step.name) && isServer(step)) ||
        (/^session_?id$/i.test(step.name) && isHandedOut(facts, step));
      return isId ? ofSession(step, generatedBy(step.value)) : [];
    }),
    ...[...returns.values()].flatMap((step) =>
      step.node.kind === 'function' && GENERATOR.test(step.node.name) && isServer(step)
        ? ofSession(step, step.value)
        : [],
    ),
    ...calls.flatMap((step) =>
      SESSION_ID.test(literalOf(step.args[0]) ?? '') ? ofSession(step, step.args[1]) : [],
    ),
    ...accesses.flatMap((step) =>
      step.stored &&
      !step.run.tool &&
      SESSIONS.test(step.table) &&
      has(step.key, 'predictable') &&
      isServer(step)
        ? ofSession(step, step.key)
        : [],
    ),
  ];
  // One id passes through several of these places, and the first in each file stands for all.
  return [...new Map(named.toReversed().map((finding) => [finding.step.file, finding])).values()];
}

/** A handle is a key under which one tool stores state, for a later call to name. */
function handles(facts: CodeFacts): Finding[] {
  const { flow, servingOf } = facts;
  const listed = publicTables(facts);
  const named = new Set(flow.accesses.filter(({ key }) => has(key, 'argument')).map(tableOf));
  const stored = flow.accesses.flatMap((step) => {
    if (listed.has(step.table)) return [];
    const isHandle =
      step.stored && step.run.tool && (named.has(tableOf(step)) || step.within === step.run.entry.node);
    const found =
      isHandle && !has(step.key, 'owner')
        ? findingOf(step, step.key, step.table, `The key of \`${step.table}\``)
        : [];
    return found.length > 0 && servingOf(step.run.entry.file).stdioOnly ? [] : found;
  });
  // State in a database is not seen, but the name of what the tool returns may say enough.
  const returned = flow.bindings.flatMap((step) =>
    step.run.tool && /handle$/i.test(step.name) && isHandedOut(facts, step)
      ? findingOf(step, step.value, step.name, 'The handle')
      : [],
  );
  return [...stored, ...returned];
}

export const sourcePredictableId: Check<CodeFacts> = {
  id: 'source-predictable-id',
  family: 'source',
  title: 'Session ids or handles come from a predictable source',
  severity: 'high',
  basis: 'must',
  spec: `${BEST_PRACTICES}#session-hijacking`,
  cwe: [330, 338, 340],
  advisories: [],
  risk: "Whoever holds one id can work out other users' ids, and use their sessions or state.",
  method:
    'Follows values from a counter, a clock, a time-based UUID or a non-cryptographic generator to the session id, or to the key under which a tool stores state. An id with any part that may be random is not reported, nor is a handle in a server that only speaks stdio.',
  fix: "Use the platform's secure generator: `randomUUID`, `secrets.token_urlsafe`, `crypto/rand`, `SecureRandom` or `RandomNumberGenerator`.",
  judge(facts) {
    const ids = sessionIds(facts);
    const seen = new Set(ids.map(({ step }) => step.within));
    return (facts.files.some(servesHttp) ? judgeHttp : judgeHandlers)(
      facts,
      [...ids, ...handles(facts).filter(({ step }) => !seen.has(step.within))],
      'No session id or handle was seen to come from a predictable source.',
    );
  },
};
