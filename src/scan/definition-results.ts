import { redactSecrets } from '../analysis/secrets/index.js';
import {
  type ChangeFacts,
  compareWithLock,
  type LockOptions,
  toolChanged,
} from '../definitions/checks/tool-changed.js';
import type { ListedServer } from '../definitions/facts.js';
import { DEFINITION_CHECKS } from '../definitions/registry.js';
import { notApplicable, runChecks, skipped, type Verdict } from '../findings/check.js';
import type { Result } from '../findings/result.js';

export interface ScannedServer extends ListedServer {
  /** Whether every page of every list was read. */
  isWhole: boolean;
}

const NO_LOCK = skipped('There is no lock to compare with.', 'Run mcp-bulwark pin, or add --lock.');

function changesOf(servers: readonly ScannedServer[], { lock, lockName }: LockOptions): ChangeFacts {
  if (servers.length === 0) return [notApplicable('There are no listings to compare.')];
  if (!lock) return [NO_LOCK];
  return servers.map((server) => {
    const guesses = [{ name: server.name }, { serverName: server.listing.serverInfo?.name }];
    return compareWithLock(server, lock, lockName ? [{ name: lockName }] : guesses, server.isWhole);
  });
}

function withoutSecrets<T extends { text: string }>(item: T): T {
  return { ...item, text: redactSecrets(item.text) };
}

function redacted(result: Result): Result {
  const evidence = result.evidence.map((item) => {
    if (item.kind === 'diff') return { ...item, parts: item.parts.map(withoutSecrets) };
    return item.kind === 'text' ? withoutSecrets(item) : item;
  });
  return { ...result, evidence };
}

/**
 * Judges all listings of a run together.
 *
 * @param gaps Why there is no listing of some configured servers. Every check repeats them.
 */
export function definitionResults(
  servers: readonly ScannedServer[],
  gaps: readonly Verdict[],
  pinned: LockOptions,
): Result[] {
  const scope = { subject: 'listings' };
  const unjudged = [...DEFINITION_CHECKS, toolChanged].map((check) => ({ ...check, judge: () => [...gaps] }));
  return [
    ...(servers.length > 0 || gaps.length === 0
      ? [
          ...runChecks(DEFINITION_CHECKS, { servers }, scope),
          ...runChecks([toolChanged], changesOf(servers, pinned), scope),
        ].map(redacted)
      : []),
    ...runChecks(unjudged, undefined, scope),
  ];
}
