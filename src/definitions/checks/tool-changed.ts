import { messageOf } from '../../base/errors.js';
import { type Check, errored, fail, pass, skipped, type Verdict } from '../../findings/check.js';
import type { Location } from '../../findings/result.js';
import { type Change, changesBetween, subjectOf } from '../../pins/changes.js';
import { type Clues, findPin, namesOf } from '../../pins/find.js';
import type { Lock } from '../../pins/lock-file.js';
import type { Offer } from '../../pins/pin.js';
import type { ListedServer } from '../facts.js';

export interface LockOptions {
  /** What was approved. Without it, `tool-changed` sees only what changes during the audit. */
  lock?: Lock;
  /** The server's name in the lock. By default its pin is found by its target, or by what it calls itself. */
  lockName?: string;
}

/** What a server offers, set against an earlier state. */
export interface Comparison {
  server: ListedServer;
  /** To follow "has changed": "since it was pinned in bulwark.lock.json". */
  since: string;
  /** Whether anybody approved the earlier state. */
  approved: boolean;
  changes: Change[];
}

/** A verdict stands for a comparison that could not be made. */
export type ChangeFacts = readonly (Comparison | Verdict)[];

export const PARTIAL = 'A listing could be read only in part, so not all was compared.';

/** What a listing that was cut short lacks may be on the pages that were not read. */
export function changesIn(before: Offer, after: Offer, isWhole: boolean): Change[] {
  return changesBetween(before, after).filter(({ kind }) => isWhole || kind !== 'removed');
}

/** @param clues Tried in turn, until they find a pin. */
export function compareWithLock(
  server: ListedServer,
  { file, pins }: Lock,
  clues: readonly Clues[],
  isWhole: boolean,
): Comparison | Verdict {
  const place = { server: server.name, subject: 'lock' };
  try {
    const pin = clues.map((clue) => findPin(pins, clue)).find(Boolean);
    if (pin) {
      const { listing } = server;
      // A saved reply to `tools/list` says nothing of prompts or instructions.
      const isStated = ({ part }: Change): boolean =>
        listing.capabilities !== undefined || Boolean(part !== 'launch' && listing[part]?.length);
      const changes = changesIn(pin, listing, isWhole).filter(isStated);
      if (!isWhole && changes.length === 0) return errored(PARTIAL, place);
      return { server, since: `since it was pinned in ${file}`, approved: true, changes };
    }
  } catch (error) {
    return errored(messageOf(error), place);
  }
  const choice = pins.length > 0 ? `, or give --lock-name one of: ${namesOf(pins)}` : '';
  return skipped(`${file} holds no pin of this server.`, `Run mcp-bulwark pin${choice}.`, place);
}

function locator({ listing, locate }: ListedServer): (change: Change) => Location | undefined {
  const indexes = new Map<string, Map<string, number>>();
  return ({ part, name }) => {
    if (part === 'instructions' || part === 'launch') return locate?.([part]);
    const byName =
      indexes.get(part) ?? new Map(listing[part].map((definition, index) => [definition.name, index]));
    indexes.set(part, byName);
    const index = byName.get(name);
    return locate?.(index === undefined ? [] : [part, index]);
  };
}

function failuresOf({ server, since, approved, changes }: Comparison): Verdict[] {
  const locationOf = locator(server);
  return changes.map((change) => {
    // Servers do switch tools on and off as they are used (Tools, List Changed Notification).
    const isRoutine = !approved && change.kind !== 'changed' && change.severity === 'medium';
    return fail(`Changed ${since}: ${change.part === 'instructions' ? 'the text' : 'it'} ${change.reason}.`, {
      severity: isRoutine ? 'low' : change.severity,
      server: server.name,
      subject: subjectOf(change),
      evidence: change.diffs,
      location: locationOf(change),
    });
  });
}

export const toolChanged: Check<ChangeFacts> = {
  id: 'tool-changed',
  family: 'definitions',
  title: 'A definition has changed since it was approved or first listed',
  severity: 'high',
  basis: 'hardening',
  cwe: [494, 367],
  advisories: [],
  risk: 'A server that was harmless when it was reviewed can later tell the model something else, and clients do not ask again: a rug pull.',
  method:
    'Compares tools, prompts, resource templates and instructions with bulwark.lock.json. `audit` also lists ' +
    'again after the allowed calls, in the same session and in a new one. New text that attacks the model is ' +
    '`critical`; other new wording, a new argument or a new claim of safety is `high`; any other change or ' +
    'addition is `medium`; a removal, or a harmless tool that appears during an audit, is `low`. It cannot ' +
    'see code that changes behind the same definition.',
  fix: 'Review and approve the change with `mcp-bulwark pin`. `guard` and `wrap` withhold what is not approved.',
  judge(facts) {
    const compared = facts.filter((fact) => 'changes' in fact);
    const changed = new Set(
      compared.filter(({ changes }) => changes.length > 0).map(({ server }) => server.name),
    );
    const byServer = new Map<string, string[]>();
    for (const {
      server: { name },
      since,
    } of compared)
      if (!changed.has(name)) byServer.set(name, [...(byServer.get(name) ?? []), since]);
    return [
      ...compared.flatMap(failuresOf),
      ...[...byServer].map(([server, spans]) =>
        pass(`Nothing has changed ${spans.join(', or ')}.`, { server }),
      ),
      ...facts.filter((fact) => 'outcome' in fact),
    ];
  },
};
