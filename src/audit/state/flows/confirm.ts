import { roleOf } from '../../../analysis/tool-roles.js';
import type { Call } from '../../calls.js';
import type { Endpoint, Session } from '../../endpoint.js';
import type { Observation } from '../../observation.js';
import { sampleArguments } from '../../sample-arguments.js';
import { type Flow, HANDLE, holds, type Step } from './flow.js';
import { type Candidate, candidatesIn, locate } from './handles.js';
import { createSteps, nounsOf, usesOf } from './infer.js';
import {
  absentHandle,
  type ConfirmedFlow,
  hideHandle,
  markersIn,
  resultOf,
  runStep,
  stepFailed,
} from './steps.js';

const MAX_TRIES = 12;
const MIN_CONSTANT = 4;
const SHORT_HANDLE = 12;

type Rest = Pick<Flow, 'write' | 'read' | 'mutate'>;

export interface Confirmation {
  flow?: ConfirmedFlow;
  /** Without a flow: the creator's call, and whether its result held anything like a handle. */
  creation: Observation;
  hadCandidate: boolean;
}

/** Tries a written flow as the owner. */
export async function confirmWritten(
  endpoint: Endpoint,
  session: Session,
  written: Flow,
): Promise<Confirmation> {
  const toolOf = ({ tool }: Step): Call['tool'] =>
    endpoint.listing.tools.find(({ name }) => name === tool) ?? { name: tool };
  const complete = (step: Step): Step => ({
    ...step,
    arguments: { ...sampleArguments(toolOf(step).inputSchema), ...step.arguments },
  });
  const rest = {
    write: written.write && complete(written.write),
    read: complete(written.read),
    mutate: written.mutate?.map(complete),
  };
  const nouns = nounsOf([written.create, written.read].map((step) => ({ tool: toolOf(step) })));
  return confirm(endpoint, session, { ...written, create: complete(written.create) }, nouns, (candidate) =>
    candidate.likely || !rest.write ? [rest] : [],
  );
}

/** Works out how the other allowed tools take what `creator` hands out. */
export async function confirmInferred(
  endpoint: Endpoint,
  session: Session,
  creator: Call,
  others: readonly Call[],
): Promise<Confirmation> {
  const [first, ...more] = createSteps(creator) as [Step, ...Step[]];
  const attempt = (create: Step): Promise<Confirmation> =>
    confirm(endpoint, session, { create }, nounsOf([creator, ...others]), (candidate) =>
      guesses(candidate, creator, others),
    );
  let found = await attempt(first);
  for (const create of more) if (!found.flow && found.hadCandidate) found = await attempt(create);
  return found;
}

function guesses(candidate: Candidate, creator: Call, others: readonly Call[]): Rest[] {
  const all = others.flatMap((call) =>
    usesOf(call, candidate, creator).map((use, rank) => ({ ...use, rank, role: roleOf(call.tool) })),
  );
  // Our note 17 is also somebody's order 17, so a short handle stays with the tools that are about notes.
  const isShort = String(candidate.value).length < SHORT_HANDLE;
  const uses = isShort && all.some(({ related }) => related) ? all.filter(({ related }) => related) : all;
  const likeliest = uses.filter(({ rank }) => rank === 0);
  // A wrong guess must not reach a tool that changes things.
  const writes = candidate.likely
    ? likeliest.filter(({ role }) => role === 'writes' || role === 'creates')
    : [];
  // A writer that returns the whole state is a reader too.
  const reads = [...uses.filter(({ role }) => role === 'reads'), ...writes].sort(
    (a, b) => Number(b.related) - Number(a.related),
  );
  const plants = [...writes, ...reads].filter(({ marked }) => marked).slice(0, 2);
  return [undefined, ...plants].flatMap((plant) =>
    reads.map((read) => {
      const mutate = likeliest
        .filter(
          (use) =>
            (use !== read || use.marked) && (use === plant || use.related || use.argument === read.argument),
        )
        .sort((a, b) => Number(a.role === 'destroys') - Number(b.role === 'destroys'))
        .map(({ plain, marked }) => marked ?? plain);
      return { write: plant?.marked, read: read.plain, mutate };
    }),
  );
}

async function confirm(
  endpoint: Endpoint,
  session: Session,
  start: Pick<Flow, 'name' | 'create' | 'handle'>,
  nouns: ReadonlySet<string>,
  continuations: (candidate: Candidate) => Rest[],
): Promise<Confirmation> {
  const { observation: creation, markers } = await runStep(endpoint, session, start.create, 'creates state');
  if (!creation.served) throw stepFailed(endpoint, start.create, creation);
  const candidates = start.handle
    ? stated(creation, start.handle)
    : [...candidatesIn(resultOf(creation), markers, nouns), ...ownNames(markers)];
  for (const { value } of candidates) if (!markers.includes(String(value))) hideHandle(creation, value);
  let tries = 0;
  for (const candidate of candidates) {
    const { value: handle, locator } = candidate;
    for (const rest of continuations(candidate)) {
      if (++tries > MAX_TRIES) return { creation, hadCandidate: true };
      const written = rest.write && (await runStep(endpoint, session, rest.write, 'writes a marker', handle));
      const fresh = [...markers, ...(written?.markers ?? [])];
      const constants = fresh.length > 0 ? [] : constantsOf([start.create, rest.write], rest.read);
      const read = await runStep(endpoint, session, rest.read, 'reads it back', handle);
      const shown = markersIn(read.observation, [...fresh, ...constants], handle);
      if (shown.length === 0) continue;
      // A tool that shows the marker for any handle is not reading through this one.
      const absent = absentHandle(handle);
      const blank = await runStep(
        endpoint,
        session,
        rest.read,
        'reads with a handle that was never issued',
        absent,
      );
      const leaked = markersIn(blank.observation, shown, absent);
      if (leaked.length === shown.length) continue;
      const flow = {
        ...start,
        ...rest,
        handle: locator,
        namedBy: locator ? undefined : markers.indexOf(String(handle)),
        constants: constants.filter((text) => shown.includes(text) && !leaked.includes(text)),
      };
      return { flow, creation, hadCandidate: true };
    }
  }
  return { creation, hadCandidate: candidates.some(({ value }) => !markers.includes(String(value))) };
}

/** The caller may have named the state, with one argument, and filled it with another. */
function ownNames(markers: readonly string[]): Candidate[] {
  return markers.length > 1
    ? markers.slice(0, 3).map((value) => ({ value, label: 'name', likely: true }))
    : [];
}

function stated(creation: Observation, locator: NonNullable<Flow['handle']>): Candidate[] {
  const value = locate(resultOf(creation), locator);
  return value === undefined ? [] : [{ value, locator, label: '', likely: true }];
}

/** The text that goes in and is not sent again on reading. */
function constantsOf(steps: (Step | undefined)[], read: Step): string[] {
  const texts = (value: unknown): string[] =>
    typeof value === 'string'
      ? [value]
      : typeof value === 'object' && value
        ? Object.values(value).flatMap(texts)
        : [];
  return texts(steps.map((step) => step?.arguments)).filter(
    (text) => text.length >= MIN_CONSTANT && !text.includes(HANDLE) && !holds(read.arguments, text),
  );
}
