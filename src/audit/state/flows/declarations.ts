import { wordsOfName } from '../../../analysis/definitions/names.js';
import { type Flow, HANDLE, type Locator, type Step } from './flow.js';

/** One kind of handle, as the `handles` section of the guard's configuration declares it. */
export interface Declaration {
  created: ({ tool: string } & Locator)[];
  used: { tool: string; argument: string }[];
}

/** The `handles` section for flows that the audit has confirmed. Flows that share a creator are one kind. */
export function declarationsOf(flows: readonly Flow[]): Map<string, Declaration> {
  const byCreator = new Map<string, Declaration>();
  for (const { create, handle, write, read, mutate = [] } of flows) {
    if (!handle) continue;
    const kind = byCreator.get(create.tool) ?? { created: [{ tool: create.tool, ...handle }], used: [] };
    const used = [...kind.used, ...[read, write ?? [], mutate].flat().flatMap(usesIn)];
    byCreator.set(create.tool, {
      ...kind,
      used: [...new Map(used.map((use) => [JSON.stringify(use), use])).values()],
    });
  }
  const named = new Map<string, Declaration>();
  for (const [creator, kind] of byCreator) {
    const words = wordsOfName(creator);
    const noun = words.slice(1).join('_');
    named.set(noun && !named.has(noun) ? noun : words.join('_'), kind);
  }
  return named;
}

function usesIn({ tool, arguments: args }: Step): Declaration['used'] {
  const pathsIn = (value: unknown, path: string[]): string[][] =>
    value === HANDLE
      ? [path]
      : typeof value === 'object' && value
        ? Object.entries(value).flatMap(([key, item]) =>
            pathsIn(item, Array.isArray(value) ? path : [...path, key]),
          )
        : [];
  return pathsIn(args, []).map((path) => ({ tool, argument: path.join('.') }));
}
