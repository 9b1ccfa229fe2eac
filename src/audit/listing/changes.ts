import { type ListingRead, readListing } from '../../client/list.js';
import {
  type ChangeFacts,
  type Comparison,
  changesIn,
  compareWithLock,
  PARTIAL,
} from '../../definitions/checks/tool-changed.js';
import { errored, type Verdict } from '../../findings/check.js';
import { type Change, riskiestFirst, subjectOf } from '../../pins/changes.js';
import { launchOfTarget } from '../../pins/launch.js';
import { allowedCalls, callTool } from '../calls.js';
import type { Endpoint, Session } from '../endpoint.js';
import { type Probe, verdictOf } from '../probe.js';

const isWhole = ({ notes }: ListingRead): boolean => !notes.some(({ incomplete }) => incomplete);

async function listAgain({ run }: Endpoint, { connection }: Session): Promise<ListingRead> {
  run.assertRunning();
  const read = await readListing(connection);
  const refused = Object.values(read.firstPages).find(({ status }) => status === 429);
  if (refused) throw run.throttle(run.record('The owner lists again', run.identities.owner, refused));
  return read;
}

/** A server may count listings or calls, in one session or over all, before it changes its text. */
async function* laterListings(endpoint: Endpoint): AsyncGenerator<ListingRead> {
  const session = await endpoint.take();
  for (const call of allowedCalls(endpoint))
    await callTool(endpoint, session, `The owner calls ${call.tool.name}`, call);
  yield await listAgain(endpoint, session);
  // Some servers have room for only one session or process.
  await endpoint.close(session);
  yield await listAgain(endpoint, await endpoint.session());
}

async function withinRun(endpoint: Endpoint): Promise<(Comparison | Verdict)[]> {
  const { run, listing, read: first } = endpoint;
  const found = new Map<string, Change>();
  const gaps: Verdict[] = [];
  try {
    for await (const read of laterListings(endpoint)) {
      if (!isWhole(read)) gaps[0] = errored(PARTIAL);
      const known = (offer: typeof listing): typeof listing => run.redactor.known(offer);
      for (const change of changesIn(known(listing), known(read.listing), isWhole(read))) {
        const earlier = found.get(subjectOf(change));
        if (change.kind === 'added' && !isWhole(first)) continue;
        if (!earlier || riskiestFirst(change, earlier) < 0) found.set(subjectOf(change), change);
      }
    }
  } catch (error) {
    gaps[0] = verdictOf(error);
  }
  const server = { name: run.serverName, listing };
  const comparison = { server, since: 'during the audit', approved: false, changes: [...found.values()] };
  return found.size > 0 || gaps.length === 0 ? [comparison, ...gaps] : gaps;
}

function againstLock({ run, listing, read }: Endpoint): (Comparison | Verdict)[] {
  const { lock, lockName, name, target } = run.options;
  if (!lock) return [];
  const guesses = [{ name }, { launch: launchOfTarget(target), serverName: listing.serverInfo?.name }];
  const server = { name: run.serverName, listing: run.redactor.known(listing) };
  return [compareWithLock(server, lock, lockName ? [{ name: lockName }] : guesses, isWhole(read))];
}

export const changes: Probe<ChangeFacts> = {
  // Last in its stage, so after the calls of every other probe.
  stage: 'call',
  run: async (endpoint) => [...againstLock(endpoint), ...(await withinRun(endpoint))],
};
