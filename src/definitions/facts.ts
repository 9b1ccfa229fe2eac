import type { JsonPath } from '../analysis/definitions/signal.js';
import { groupBy } from '../base/group.js';
import type { Location } from '../findings/result.js';
import type { Listing } from '../protocol/listing.js';

export interface ListedServer {
  /** As in the report's `servers`. */
  name: string;
  listing: Listing;
  /** Where a value of `listing` is in its file. The path starts at the listing: `['tools', 0, 'description']`. */
  locate?: (path: JsonPath) => Location | undefined;
  /** The client that loads the server. Servers without one are compared with each other. */
  client?: string;
}

/** Pass the same object to every check: they share one reading of it. */
export interface DefinitionFacts {
  servers: readonly ListedServer[];
}

/** The servers whose tools one model sees together. */
export function serversByClient({ servers }: DefinitionFacts): ListedServer[][] {
  return [...groupBy(servers, ({ client }) => client).values()];
}
