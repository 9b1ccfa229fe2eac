import { andThen, type MaybePromise } from '../../../base/maybe-promise.js';
import type { Grants } from '../../../store/grants.js';
import type { OwnerKey } from '../../../store/keys.js';
import type { Store } from '../../../store/store.js';
import type { Exchange } from '../../pipeline/control.js';
import { Refusal } from '../../pipeline/refusal.js';

/** The places that a replica held when it died are free again after this time. */
const PLACE_MS = 3_600_000;

const FULL = new Refusal('grants-full', 'You hold as many handles as you may. Delete some first.');

/**
 * Holds a place in the user's quota for a creating call, until its exchange ends. The places are counted
 * in the store, so that calls through other replicas count too.
 */
export function holdPlace(
  store: Store,
  grants: Grants,
  tasks: Grants,
  exchange: Exchange,
): MaybePromise<Refusal | undefined> {
  const { owner } = exchange.principal;
  // A place turns into a task, and a task into a grant. Read in that order, none is missed as it moves.
  return andThen(store.increment(counterOf(owner), PLACE_MS), ({ count, resetMs }) => {
    const lapsesAt = store.now() + resetMs;
    exchange.onEnd(() => {
      // In an outage the place lapses instead.
      if (store.now() < lapsesAt)
        Promise.resolve(store.increment(counterOf(owner), PLACE_MS, -1)).catch(() => {});
    });
    return andThen(tasks.held(owner), (running) =>
      andThen(grants.hasRoom(owner, count - 1 + running), (room) => (room ? undefined : FULL)),
    );
  });
}

function counterOf(owner: OwnerKey): string {
  return `creating-${owner}`;
}
