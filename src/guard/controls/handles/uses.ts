import { unescape as percentDecode } from 'node:querystring';
import { isObject } from '../../../base/json.js';
import { foldCase } from '../../../protocol/strict-json.js';
import type { Call } from '../../pipeline/control.js';
import { byName, fits } from '../names.js';
import { ValuePath } from '../value-path.js';
import type { Kind } from './kind.js';
import { handleTexts } from './values.js';

/** Handles of one kind in a request. Without `values`, the request hides them in a form that is refused. */
export interface Use {
  kind: Kind;
  values: string[] | undefined;
  releases?: boolean;
}

interface Template {
  kind: Kind;
  before: string;
  after: string;
}

const URI_METHODS = new Set(['resources/read', 'resources/subscribe', 'resources/unsubscribe']);

function useInUri({ kind, before, after }: Template, uri: string): Use[] {
  const readings = [uri, percentDecode(uri), URL.parse(uri)?.href ?? uri];
  if (!readings.some((reading) => foldCase(reading.trim()).startsWith(foldCase(before)))) return [];
  const rest = uri.slice(before.length);
  const [written = ''] = (after && rest.endsWith(after) ? rest.slice(0, -after.length) : rest).split(
    /[/?#]/,
    1,
  );
  // A server that tidies the URI first would arrive at another handle.
  const plain = uri.startsWith(before) && !/(^|[/\\])\.\.([/\\?#]|$)|[\t\r\n]/.test(percentDecode(rest));
  return [{ kind, values: plain ? [...new Set([written, percentDecode(written)])] : undefined }];
}

/** Finds the declared handles in a request. */
export class Uses {
  readonly #templates: Template[];
  readonly #arguments: Record<
    'tool' | 'prompt',
    (name: string) => (Omit<Use, 'values'> & { path: ValuePath })[]
  >;

  constructor(kinds: readonly Kind[]) {
    this.#templates = kinds.flatMap((kind) =>
      kind.config.used.flatMap(({ resource }) => {
        const [before = '', after = ''] = resource?.split(/\{.*\}/) ?? [];
        return resource === undefined ? [] : [{ kind, before, after }];
      }),
    );
    const places = kinds.flatMap((kind) => [
      ...kind.config.used.map((use) => ({ ...use, kind, releases: false })),
      ...kind.config.released.map((use) => ({ ...use, prompt: undefined, kind, releases: true })),
    ]);
    const of = (type: 'tool' | 'prompt') =>
      byName((name) =>
        places.flatMap(({ [type]: pattern, argument, kind, releases }) =>
          pattern && argument && fits(pattern, name)
            ? [{ kind, releases, path: new ValuePath(argument) }]
            : [],
        ),
      );
    this.#arguments = { tool: of('tool'), prompt: of('prompt') };
  }

  inUri(uri: unknown): Use[] {
    return this.#templates.flatMap((template) =>
      typeof uri === 'string' ? useInUri(template, uri) : [{ kind: template.kind, values: undefined }],
    );
  }

  /** The handles among the arguments of a prompt, or the variables of a template, that is being completed. */
  inCompletion(ref: unknown, args: unknown): Use[] {
    if (!isObject(ref)) return [];
    const { name, uri } = ref;
    const variables = this.#templates.flatMap(({ kind, before }) => {
      const variable =
        typeof uri === 'string' &&
        uri.startsWith(before) &&
        /^\{\W?(\w+)/.exec(uri.slice(before.length))?.[1];
      return variable ? [{ kind, path: new ValuePath(variable) }] : [];
    });
    return [...variables, ...(typeof name === 'string' ? this.#arguments.prompt(name) : [])].map(
      ({ kind, path }) => ({ kind, values: path.findEach(args)?.map(({ value }) => String(value)) }),
    );
  }

  in({ method, params, envelope }: Call): Use[] {
    if (method === 'completion/complete')
      return this.inCompletion(params.ref, isObject(params.context) ? params.context.arguments : undefined);
    if (method === 'tools/call' || method === 'prompts/get') {
      const places = this.#arguments[method === 'tools/call' ? 'tool' : 'prompt'](String(params.name));
      return places.map(({ kind, releases, path }) => {
        const found = path.findEach(params.arguments);
        return {
          kind,
          releases,
          values: found && handleTexts(found, envelope.text, ['params', 'arguments']),
        };
      });
    }
    if (URI_METHODS.has(method)) return this.inUri(params.uri);
    if (method !== 'subscriptions/listen' || !isObject(params.notifications)) return [];
    const found = new ValuePath('resourceSubscriptions').findEach(params.notifications) ?? [
      { value: undefined },
    ];
    return found.flatMap(({ value }) => this.inUri(value));
  }
}
