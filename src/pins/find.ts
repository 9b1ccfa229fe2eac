import { BulwarkError } from '../base/errors.js';
import type { Pin, PinnedLaunch } from './pin.js';

/** What is known of a server whose pin is looked for. */
export interface Clues {
  /** The user's name for it. If given, nothing else counts. */
  name?: string;
  launch?: PinnedLaunch;
  serverName?: string;
}

/** The command line or the URL. */
export function targetText(launch: PinnedLaunch | undefined): string {
  return launch?.url ?? launch?.command?.join(' ') ?? '';
}

/**
 * Finds a server's pin by the user's name for it, else by its command or URL, so that a server cannot
 * shed its pin by renaming itself. Its own name comes last, and finds it after an upgrade or a move.
 *
 * @throws BulwarkError if several pins fit equally well.
 */
export function findPin(pins: readonly Pin[], { name, launch, serverName }: Clues): Pin | undefined {
  if (name !== undefined) return pins.find((pin) => pin.name === name);
  const sameTarget = pins.filter((pin) => launch && targetText(pin.launch) === targetText(launch));
  const sameName = (sameTarget.length > 0 ? sameTarget : pins).filter(
    (pin) => serverName && (pin.serverName === serverName || pin.name === serverName),
  );
  const found = sameName.length > 0 ? sameName : sameTarget;
  if (found.length <= 1) return found[0];
  throw new BulwarkError('pin-ambiguous', `Several pins fit this server: ${namesOf(found)}.`, {
    nextStep: 'Name the one that is meant.',
  });
}

export function namesOf(pins: readonly Pin[]): string {
  return pins.map(({ name }) => name).join(', ');
}

/** The first of `name`, `name-2`, `name-3` that is free. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = `${name}-${count}`;
  return free;
}

/** The name of a new pin. It ends up in messages and commands, so the server chooses only plain characters. */
export function nameFor(pins: readonly Pin[], { name, serverName = '' }: Clues): string {
  const plain =
    serverName
      .slice(0, 64)
      .match(/\w[\w./]*/g)
      ?.join('-') ?? 'server';
  return name ?? freeName(plain, (candidate) => pins.some((pin) => pin.name === candidate));
}
