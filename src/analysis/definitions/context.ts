import { LISTS, type Listing } from '../../protocol/listing.js';

/** What a text may speak of as its own. Build it once for a listing. */
export interface ServerContext {
  /** The names of the server's definitions, in lower case. */
  ownNames: ReadonlySet<string>;
  /** Their first words. */
  prefixes: ReadonlySet<string>;
  /** The names of all the tools in the same client, in lower case, where they are known. */
  clientTools: ReadonlySet<string>;
}

/** @param listing As much of the server's listing as is known: `{ tools }` will do. */
export function serverContext(
  listing: Partial<Listing>,
  clientTools: ReadonlySet<string> = new Set(),
): ServerContext {
  const names = LISTS.flatMap(({ key }) => listing[key] ?? []).map(({ name }) => name.toLowerCase());
  return {
    ownNames: new Set(names),
    prefixes: new Set(names.map((name) => name.replace(/[_-].*/s, ''))),
    clientTools,
  };
}
