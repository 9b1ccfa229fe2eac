import type { DocumentPath } from '../../analysis/documents/index.js';
import { conceal } from '../../analysis/secrets/conceal.js';
import { withDefaults } from '../../analysis/variables.js';
import { clip } from '../../base/visible.js';
import { fail, notApplicable, type Verdict } from '../../findings/check.js';
import type { Severity } from '../../findings/result.js';
import type { Word } from '../launch/word.js';
import type { ConfigEntry, ConfigFacts } from './model.js';

export const subjectOf = ({ name, project }: ConfigEntry): string =>
  project ? `${name} in ${project}` : name;

/** A value from a config, fit for a message. */
export const shown = (text: string): string => clip(conceal({ text }), 300);

/** Puts a verdict at one value of an entry. @param part Tells it from the entry's other findings. */
export function placeAt(entry: ConfigEntry, path: DocumentPath, part: string): Partial<Verdict> {
  return { subject: `${subjectOf(entry)}: ${part}`, location: entry.locate(path) };
}

export function failAt(
  entry: ConfigEntry,
  { path }: Pick<Word, 'path'>,
  part: string,
  message: string,
  severity?: Severity,
): Verdict {
  return fail(message, { severity, ...placeAt(entry, path, part) });
}

/**
 * Judges each entry that a check applies to.
 *
 * @param judge Gives no verdict for an entry that has nothing to check.
 * @param absent What to say if that is so for all of them.
 */
export function judgeEntries(
  { configs }: ConfigFacts,
  absent: string,
  judge: (entry: ConfigEntry) => Verdict | Verdict[],
): Verdict[] {
  const verdicts = configs
    .flatMap(({ entries }) => entries)
    .flatMap((entry) =>
      [judge(entry)].flat().map((verdict) => ({
        server: entry.name,
        subject: subjectOf(entry),
        location: entry.locate(entry.path, 'key'),
        ...verdict,
      })),
    );
  return verdicts.length > 0
    ? verdicts
    : [notApplicable(configs.length > 0 ? absent : 'No client config was read.')];
}

/** The URL of the remote server, also behind a bridge, as it reads where no variable is set. */
export function remoteOf({ url, launch }: ConfigEntry): Word | undefined {
  const remote = url ?? launch.bridge;
  return remote && { ...remote, text: withDefaults(remote.text) };
}
