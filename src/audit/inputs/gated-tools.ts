import { readListing } from '../../client/list.js';
import { CAPABLE_CLIENT } from '../answers.js';
import { ignoreInconclusive } from '../probe.js';
import type { AuditRun } from '../run.js';

/** Some servers list a tool that asks for input or sampling only to a client that supports it. */
export async function addGatedTools({ endpoints, options: { calls = [] } }: AuditRun): Promise<void> {
  const listed = new Set(endpoints.flatMap(({ listing }) => listing.tools.map(({ name }) => name)));
  const missing = new Set(calls.map(({ name }) => name).filter((name) => !listed.has(name)));
  for (const endpoint of missing.size > 0 ? endpoints : []) {
    const session = await endpoint.open(undefined, { profile: CAPABLE_CLIENT }).catch(ignoreInconclusive);
    const tools = session ? (await readListing(session.connection)).listing.tools : [];
    endpoint.listing.tools.push(...tools.filter(({ name }) => missing.has(name)));
    await endpoint.release();
  }
}
