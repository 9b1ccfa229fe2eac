import { rm } from 'node:fs/promises';
import type { Inspection } from '../client/inspect.js';
import { EXIT } from '../findings/report.js';
import {
  type Change,
  changesBetween,
  launchChange,
  overlaid,
  riskiestFirst,
  subjectOf,
  withChanges,
} from '../pins/changes.js';
import { type Clues, findPin, nameFor } from '../pins/find.js';
import { readLockIfAny, updateLock, withPin } from '../pins/lock-file.js';
import { pendingFileOf } from '../pins/paths.js';
import { NOTHING, offerOf, type Pin, type PinnedLaunch } from '../pins/pin.js';
import { count } from '../report/wording.js';
import type { PinFlags } from './pin.js';
import { review } from './pin-review.js';
import { say } from './say.js';

/** What `wrap` has withheld of a server and is still not approved. */
export function waitingChanges(pin: Pin, waiting: Pin): Change[] {
  return changesBetween(pin, overlaid(pin, waiting)).filter(({ kind }) => kind !== 'removed');
}

/** Keeps in the pending file only what still waits, and removes the file when nothing does. */
export async function prunePending(lockFile: string, pins: readonly Pin[]): Promise<void> {
  const file = pendingFileOf(lockFile);
  if (!(await readLockIfAny(file))) return;
  const left = await updateLock(file, (all) =>
    all.flatMap((waiting) => {
      const pin = findPin(pins, { name: waiting.name });
      const changes = pin ? waitingChanges(pin, waiting) : [];
      return changes.length > 0 ? withChanges({ ...NOTHING, name: waiting.name }, waiting, changes) : [];
    }),
  );
  if (left.length === 0) await rm(file, { force: true });
}

/**
 * Reviews changes, and writes those that are approved over the pin as it then is.
 *
 * @returns The exit code.
 */
export async function settle(
  file: string,
  present: Pin,
  changes: readonly Change[],
  flags: PinFlags,
): Promise<number> {
  const approved = await review(present.name, changes, flags);
  if (approved.length > 0) {
    const pins = await updateLock(file, (pins) =>
      pins.map((pin) => (pin.name === present.name ? withChanges(pin, present, approved) : pin)),
    );
    await prunePending(file, pins);
  }
  return approved.length === changes.length ? EXIT.clean : EXIT.failed;
}

async function record(file: string, pin: Pin, clues: Clues): Promise<boolean> {
  let name: string | undefined;
  await updateLock(file, (pins) => {
    if (findPin(pins, clues)) return pins;
    name = nameFor(pins, clues);
    return withPin(pins, { ...pin, name });
  });
  if (name === undefined) return false;
  const sizes = [
    count(pin.tools.length, 'tool'),
    count(pin.prompts.length, 'prompt'),
    count(pin.resourceTemplates.length, 'template'),
  ];
  say(
    [name, 'bold'],
    `: pinned ${sizes.join(', ')}${pin.instructions ? ' and its instructions' : ''} in ${file}.`,
  );
  for (const change of changesBetween(NOTHING, pin).filter(({ severity }) => severity === 'critical'))
    say([
      `Warning: ${subjectOf(change)} ${change.reason.replace(/^now /, '')}. Pinning does not make it safe: see mcp-bulwark audit.`,
      'red',
    ]);
  return true;
}

/**
 * Pins a listing, or reviews how it differs from its pin.
 *
 * @returns The exit code.
 */
export async function pinListing(
  file: string,
  inspection: Inspection,
  known: { name?: string; launch: PinnedLaunch },
  flags: PinFlags,
): Promise<number> {
  const { listing, notes } = inspection;
  const clues = { ...known, serverName: listing.serverInfo?.name, tools: listing.tools };
  const pins = (await readLockIfAny(file))?.pins ?? [];
  const pin = findPin(pins, clues);
  const name = pin?.name ?? nameFor(pins, clues);
  const gaps = notes.filter(({ incomplete }) => incomplete).map(({ message }) => message);
  if (gaps.length > 0) {
    say([name, 'bold'], `: ${gaps.join(' ')} Nothing was pinned, compared or removed.`);
    return EXIT.incomplete;
  }
  const present = { ...clues, ...offerOf(listing), name };
  if (!pin && flags.check) {
    say([name, 'bold'], `: not pinned in ${file}.`);
    return EXIT.failed;
  }
  // If another process has just pinned it, there is now something to compare with.
  if (!pin)
    return (await record(file, present, clues)) ? EXIT.clean : pinListing(file, inspection, known, flags);
  const moved = launchChange(pin.launch, known.launch);
  if (moved && known.name === undefined)
    say(`If this is another server than ${name}, give it a pin of its own with --name.`);
  const changes = [...changesBetween(pin, present), ...(moved ? [moved] : [])].sort(riskiestFirst);
  if (changes.length > 0) return settle(file, present, changes, flags);
  say([name, 'bold'], ': nothing has changed.');
  return EXIT.clean;
}
