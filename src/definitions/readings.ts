import { signalsOfEach, textSignals } from '../analysis/definitions/analyse.js';
import { serverContext } from '../analysis/definitions/context.js';
import type { JsonPath, Signal } from '../analysis/definitions/signal.js';
import { LISTS, type ListKey } from '../protocol/listing.js';
import { type DefinitionFacts, type ListedServer, serversByClient } from './facts.js';

/** The signals of one definition, or of a server's instructions. */
export interface Reading {
  subject: string;
  /** From the listing to what was read. */
  path: JsonPath;
  value: unknown;
  signals: Signal[];
}

const NOUNS: Record<ListKey, string> = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'resource template',
};

function readServer({ listing }: ListedServer, clientTools: ReadonlySet<string>): Reading[] {
  const context = serverContext(listing, clientTools);
  const readings: Reading[] = LISTS.flatMap(({ key }) => {
    const signals = signalsOfEach(listing[key], context);
    return listing[key].map((definition, index) => ({
      subject: `${NOUNS[key]} ${definition.name}`,
      path: [key, index],
      value: definition,
      signals: signals[index] as Signal[],
    }));
  });
  if (listing.instructions) {
    const signals = textSignals(listing.instructions, context);
    readings.push({ subject: 'instructions', path: ['instructions'], value: listing.instructions, signals });
  }
  return readings;
}

const cache = new WeakMap<DefinitionFacts, Map<ListedServer, Reading[]>>();

/** Reads each server once, however many checks ask. */
export function readingsOf(facts: DefinitionFacts): Map<ListedServer, Reading[]> {
  const known = cache.get(facts);
  if (known) return known;
  const readings = new Map<ListedServer, Reading[]>();
  for (const servers of serversByClient(facts)) {
    const tools = new Set(
      servers.flatMap(({ listing }) => listing.tools.map(({ name }) => name.toLowerCase())),
    );
    for (const server of servers) readings.set(server, readServer(server, tools));
  }
  cache.set(facts, readings);
  return readings;
}
