import { BulwarkError } from '../../base/errors.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { clip } from '../../base/visible.js';
import type { Definition } from '../../protocol/listing.js';
import { allowedCalls, type Call } from '../calls.js';
import type { Endpoint } from '../endpoint.js';
import type { AllowedCall } from '../options.js';
import type { AuditRun } from '../run.js';
import { sampleArguments } from '../sample-arguments.js';
import { rootOf } from './own/root.js';
import { variablesOf } from './uri-template.js';

/** Something that takes arguments. A prompt or a resource is given the `inputSchema` that a tool would have. */
export interface Input extends Call {
  kind: 'tool' | 'prompt' | 'resource';
  subject: string;
  /** By its own word for a tool, and by the protocol for the others. */
  readOnly: boolean;
}

/** Of each list, when they are not named one by one. */
const MAX_UNNAMED = 20;
const TOO_MANY = `Only the first ${MAX_UNNAMED} prompts, resources and templates were probed. Name others with --prompt or --resource.`;

function reader(
  kind: Input['kind'],
  name: string,
  parameters: readonly JsonObject[],
  given: JsonObject = {},
): Input {
  const inputSchema = {
    type: 'object',
    properties: Object.fromEntries(
      parameters.map(({ name, description }) => [String(name), { type: 'string', description }]),
    ),
    required: parameters.filter(({ required }) => required === true).map(({ name }) => String(name)),
  };
  return {
    kind,
    subject: `${kind} ${clip(name, 100)}`,
    readOnly: true,
    tool: { name, inputSchema },
    given,
    arguments: { ...sampleArguments(inputSchema), ...given },
  };
}

function promptInput({ name, arguments: parameters }: Definition, given?: JsonObject): Input {
  return reader('prompt', name, Array.isArray(parameters) ? parameters.filter(isObject) : [], given);
}

export function resourceInput(template: string, given?: JsonObject): Input {
  const parameters = variablesOf(template).map((name) => ({ name, required: true }));
  return reader('resource', template, parameters, given);
}

function toolInput(call: Call): Input {
  const { name, annotations } = call.tool;
  const readOnly = isObject(annotations) && annotations.readOnlyHint === true;
  return { ...call, kind: 'tool', subject: clip(name, 100), readOnly };
}

export const uriOf = ({ uri, uriTemplate }: Definition): string => String(uriTemplate ?? uri);

function isNamed(definition: Definition, { name }: AllowedCall): boolean {
  return name === definition.name || name === uriOf(definition);
}

/**
 * What the user lets the audit call. Prompts and resources only read, so on a server that the audit started,
 * leave for any tool or a `root` covers them too.
 * @param everyResource Covers resources on any server.
 */
export function allowedInputs(endpoint: Endpoint, everyResource = false): Input[] {
  const { listing, run } = endpoint;
  const { calls = [], prompts, resources, root } = run.options;
  const covered = run.dialer.launch !== undefined && (calls.length > 0 || root !== undefined);
  const pick = (
    list: Definition[],
    named: readonly AllowedCall[] | undefined,
    all: boolean,
    inputOf: (definition: Definition, given?: JsonObject) => Input,
  ): Input[] => {
    if (named) {
      return named.flatMap((leave) =>
        list.filter((one) => isNamed(one, leave)).map((one) => inputOf(one, leave.arguments)),
      );
    }
    if (all && list.length > MAX_UNNAMED) run.notes.push({ message: TOO_MANY });
    return all ? list.slice(0, MAX_UNNAMED).map((one) => inputOf(one)) : [];
  };
  return [
    ...allowedCalls(endpoint).map(toolInput),
    ...pick(listing.prompts, prompts, covered, promptInput),
    ...[listing.resourceTemplates, listing.resources].flatMap((list) =>
      pick(list, resources, covered || everyResource, (definition, given) =>
        resourceInput(uriOf(definition), given),
      ),
    ),
  ];
}

/** A mistyped name or root would otherwise leave checks untested. */
export function requireKnownInputs({ options, endpoints }: AuditRun): void {
  rootOf(options);
  const listings = endpoints.map(({ listing }) => listing);
  for (const [kind, allowed = [], known] of [
    ['prompt', options.prompts, listings.flatMap(({ prompts }) => prompts)],
    ['resource', options.resources, listings.flatMap((one) => [...one.resources, ...one.resourceTemplates])],
  ] as const) {
    const unknown = allowed.find((leave) => !known.some((definition) => isNamed(definition, leave)));
    if (!unknown) continue;
    throw new BulwarkError(`unknown-${kind}`, `The server has no ${kind} named "${unknown.name}".`, {
      nextStep: 'Run `mcp-bulwark inspect` to see what it lists.',
    });
  }
}
