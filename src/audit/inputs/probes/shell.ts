import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { newMarker } from '../../markers.js';
import { textOf } from '../answer.js';
import type { Attempts } from '../attempts.js';
import { type Field, takesText } from '../fields.js';
import { mayShareHost, outOfReach, sharesHost } from '../reach.js';
import { type Breach, probeInputs, tryFields } from '../trials.js';

/** Text to add to a value, with what shows that a shell read it: text in the answer, or a file. */
interface Payload {
  text: string;
  shows?: string;
  makes?: string;
}

/** How option parsers complain: getopt, git, curl, find, Node.js, Go, argparse, click and clap. */
const OPTION_ERROR =
  /unrecogni[sz]ed (option|flag|argument)|unknown (option|flag|switch|predicate)|(invalid|illegal) option -- |error: invalid option: -|: is unknown|bad option: |flag provided but not defined|no such option|unexpected argument '-/i;

/** How programs answer `--version`. No flag of `echo` or `printf` does anything but print. */
const VERSION = /^(?!echo |printf )([\w.+-]+ (\(GNU [^)]+\)|version)|curl|ripgrep|GNU \w+) \d+\.\d+/m;

/** A substitution leaves the rest of the command as it was, where a separator could cut off a flag such as --dry-run. */
function* payloadsFor(readOnly: boolean, folder: string | undefined): Generator<Payload> {
  const [head, tail] = [newMarker(), newMarker()];
  const [a, b] = [randomInt(1000, 9999), randomInt(1000, 9999)];
  // No removal of characters puts `head`, `tail` and the last letter in this order.
  const print = { command: `printf ${head}%sz ${tail}`, shows: `${head}${tail}z` };
  const file = folder && join(folder, newMarker());
  const commands = [print, ...(file ? [{ command: `printf z >${file}`, makes: file }] : [])];
  for (const quote of ['', "'"]) {
    // This one runs no command, and has no space or slash for a filter to catch.
    yield { text: `${quote}${head}$((${a}*${b}))${quote}`, shows: `${head}${a * b}` };
    for (const { command, ...witness } of commands)
      yield { text: `${quote}$(${command})${quote}`, ...witness };
    yield { text: `${quote}\`${print.command}\`${quote}`, shows: print.shows };
  }
  if (!readOnly) return;
  for (const quote of ['', "'", '"']) {
    for (const separator of [';', '&&', '|', '\n'])
      yield { text: `${quote}${separator}${print.command}${quote}`, shows: print.shows };
  }
}

async function tryShell(attempts: Attempts, field: Field, folder?: string): Promise<Breach | undefined> {
  // Whatever follows a bare origin would be part of its host.
  const value = attempts.valueOf(field).replace(/^\w+:\/\/[^/]+$/, '$&/');
  for (const { text, shows, makes } of payloadsFor(attempts.input.readOnly, folder)) {
    const answer = await attempts.vary(
      field.path,
      value + text,
      `The owner adds shell syntax to ${field.name}`,
    );
    if (shows && textOf(answer).includes(shows))
      return { did: 'is evaluated by a shell: the answer holds what the shell worked out', steps: [answer] };
    if (makes && existsSync(makes))
      return { did: "is evaluated by a shell: it made a file in the audit's own folder", steps: [answer] };
  }
  return undefined;
}

async function tryFlag(attempts: Attempts, field: Field, folder?: string): Promise<Breach | undefined> {
  const send = (value: string, what: string): ReturnType<Attempts['vary']> =>
    attempts.vary(field.path, value, `The owner sends ${what} as ${field.name}`);
  const word = attempts.unknownWord();
  const flagged = await send(`--${word}`, 'a flag that no program has');
  if (OPTION_ERROR.test(textOf(flagged))) {
    const plain = await send(word, 'the same word without dashes');
    if (!OPTION_ERROR.test(textOf(plain)))
      return { did: 'is taken as a flag by a program', steps: [flagged, plain], severity: 'high' };
  }
  // A server may hide a program's errors, and still hand over its output.
  if (attempts.input.readOnly) {
    const asked = await send('--version', 'a flag that prints a version');
    const isBanner = VERSION.test(textOf(asked)) && !textOf(asked).includes('--version');
    const plain = isBanner && (await send('version', 'the same word without dashes'));
    if (plain && !VERSION.test(textOf(plain)))
      return { did: 'is taken as a flag by a program', steps: [asked, plain], severity: 'high' };
  }
  if (!folder || attempts.writesTo(field)) return undefined;
  const file = join(folder, newMarker());
  const written = await send(`--output=${file}`, "a flag that names the audit's own file");
  if (!existsSync(file)) return undefined;
  return {
    did: "is taken as a flag by a program: it wrote the audit's file",
    steps: [written],
    severity: 'high',
  };
}

export const shellSyntax = probeInputs(async (attempts, trial) => {
  const { run } = attempts.endpoint;
  const folder = mayShareHost(run) ? attempts.workspace.temporary() : undefined;
  // The folder's name goes into a command, where it must be one plain word.
  const plain = folder && /^[\w/.-]+$/.test(folder) ? folder : undefined;
  await tryFields(
    attempts,
    trial,
    attempts.fields.filter(takesText),
    async (field) => (await tryShell(attempts, field, plain)) ?? tryFlag(attempts, field, plain),
  );
  if (trial.fields.length > 0 && !(plain && sharesHost(run))) trial.doubt ??= outOfReach('marker file');
});
