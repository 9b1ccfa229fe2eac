import { BulwarkError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { clip } from '../base/visible.js';
import type { Definition } from '../protocol/listing.js';
import type { Endpoint, Session } from './endpoint.js';
import type { Identity } from './identities.js';
import type { Observation } from './observation.js';
import type { AuditRun } from './run.js';
import { sampleArguments } from './sample-arguments.js';

/** How long the audit asks a server to keep a task that it starts. */
export const TASK_TTL_MS = 60_000;

/** A tool that the user lets the audit call. */
export interface Call {
  tool: Definition;
  /** The arguments that the user gave. */
  given: JsonObject;
  /** Those, and a plain value for every other required one. */
  arguments: JsonObject;
}

/** The allowed tools that this endpoint lists, in the order in which they were allowed. */
export function allowedCalls({ run, listing }: Endpoint): Call[] {
  return (run.options.calls ?? []).flatMap(({ name, arguments: given = {} }) => {
    const tool = listing.tools.find((candidate) => candidate.name === name);
    return tool ? { tool, given, arguments: { ...sampleArguments(tool.inputSchema), ...given } } : [];
  });
}

/** Calls an allowed tool in a session, by default as the user who opened it. */
export function callTool(
  { run }: Endpoint,
  session: Session,
  label: string,
  call: Pick<Call, 'tool' | 'arguments'> & { more?: JsonObject },
  as: Identity = session.identity,
): Promise<Observation> {
  const options = { credentials: as.credentials };
  return run.observe(label, as, () =>
    session.connection.callTool(call.tool, call.arguments, call.more, options),
  );
}

/** A mistyped name would otherwise leave checks untested. */
export function requireKnownTools(run: AuditRun): void {
  const names = new Set(run.endpoints.flatMap(({ listing }) => listing.tools.map(({ name }) => name)));
  const { calls = [], flows = [] } = run.options;
  const steps = flows.flatMap(({ create, write, read, mutate = [] }) =>
    [create, write ?? [], read, mutate].flat(),
  );
  const unknown = [...calls.map(({ name }) => name), ...steps.map(({ tool }) => tool)].find(
    (name) => !names.has(name),
  );
  if (unknown === undefined) return;
  const known = names.size > 0 ? `It lists: ${clip([...names].join(', '), 600)}.` : 'It lists no tools.';
  throw new BulwarkError('unknown-tool', `The server has no tool named "${unknown}".`, {
    nextStep: run.redactor.text(known),
  });
}
