import type { DiffEvidence } from '../findings/evidence.js';
import { type Change, NOUNS, subjectOf } from '../pins/changes.js';
import { markedPart } from '../report/evidence-text.js';
import { Screen, SEVERITY_STYLES, type Span } from '../report/terminal/screen.js';
import { count } from '../report/wording.js';
import { askYes } from './ask.js';
import type { PinFlags } from './pin.js';
import { say } from './say.js';
import { terminalOptions } from './terminal.js';

/** What `--approve` calls a change. A tool cannot pass for something else by its name. */
export function keyOf({ part, name }: Change): string {
  if (part === 'instructions' || part === 'launch') return part;
  return part === 'tools' && !/^(?:instructions|launch)$|[:@]/.test(name) ? name : `${NOUNS[part]}:${name}`;
}

/** The text's own lines. A line end that was added or removed is spelled out. */
function rowsOf(parts: DiffEvidence['parts']): Span[][] {
  const rows: Span[][] = [[]];
  for (const part of parts) {
    if (part.change !== 'same') {
      rows.at(-1)?.push([markedPart(part), part.change === 'added' ? 'green' : 'red']);
      continue;
    }
    const [first = '', ...rest] = part.text.split('\n');
    rows.at(-1)?.push(first);
    for (const line of rest) rows.push([line]);
  }
  return rows;
}

/** Nothing that is to be approved is shortened. */
function show(change: Change): void {
  const { severity, reason, diffs, digest } = change;
  const screen = new Screen(terminalOptions());
  screen.hanging(
    2,
    [severity.toUpperCase().padEnd(10), SEVERITY_STYLES[severity]],
    [subjectOf(change), 'bold'],
    `: ${reason}`,
  );
  for (const { label, parts } of diffs) {
    screen.line(4, [label, 'dim']);
    for (const row of rowsOf(parts)) screen.quote(4, ...row);
  }
  screen.line(4, [`To approve just this text: --approve ${keyOf(change)}@${digest}`, 'dim']);
  process.stdout.write(screen.toString());
}

const isNamedBy = (word: string, change: Change): boolean =>
  [keyOf(change), `${keyOf(change)}@${change.digest}`].includes(word);

function isApproved(change: Change, { check, approve, approveAll }: PinFlags): Promise<boolean> | boolean {
  if (check) return false;
  if (!approve && !approveAll) return process.stdin.isTTY && askYes(`Approve ${subjectOf(change)}?`);
  const isNamed = approve?.some((word) => isNamedBy(word, change)) ?? false;
  return isNamed || (approveAll === true && change.severity !== 'critical');
}

/** Shows each change, and gives those that the flags or the user approve. */
export async function review(server: string, changes: readonly Change[], flags: PinFlags): Promise<Change[]> {
  say([server, 'bold'], `: ${count(changes.length, 'change')} since it was pinned`);
  const approved: Change[] = [];
  for (const change of changes) {
    show(change);
    if (await isApproved(change, flags)) approved.push(change);
  }
  for (const word of flags.approve ?? [])
    if (!changes.some((change) => isNamedBy(word, change)))
      say(
        `--approve ${word} matches none of these changes: the name differs, or the text has changed again.`,
      );
  say(`${server}: ${approved.length} approved, ${changes.length - approved.length} not approved.`);
  return approved;
}
