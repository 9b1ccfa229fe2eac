import { namedWords } from '../named-words.js';
import { expand, referencesIn, withDefaults } from '../variables.js';
import { findSecrets, isSecretName, looksRandom, REDACTED, redactSecrets } from './index.js';

interface Value {
  text: string;
  /** The variable, header, field or flag that it belongs to. */
  name?: string;
}

/** The kind of the first secret that is written in a value, or in the default of a variable in it. */
export function secretIn({ text, name }: Value): string | undefined {
  const inDefaults = referencesIn(text).flatMap((reference) =>
    findSecrets(reference.fallback ?? '', reference.name),
  );
  return [...findSecrets(withDefaults(text), name), ...inDefaults][0]?.kind;
}

const isPrivate = (name: string | undefined, text: string): boolean =>
  text !== '' && isSecretName(name ?? '') && referencesIn(text).length === 0;

/** A value as it may be shown. A long random run may be a secret that has no telling name, so it goes too. */
export function conceal(value: Value): string {
  const { text, name } = value;
  // Too short or too plain to report is not the same as safe to print.
  if (isPrivate(name, text)) return REDACTED;
  const redacted = secretIn(value)
    ? redactSecrets(
        expand(text, (reference) => reference.fallback && redactSecrets(reference.fallback, reference.name)),
        name,
      )
    : text;
  return redacted
    .replace(/([?&])([\w.-]+)=([^&\s]+)/g, (all, lead, key, given) =>
      isPrivate(key, given) ? `${lead}${key}=${REDACTED}` : all,
    )
    .replace(/(?<=:\/\/[^\s:/@]{0,256}:)(?!\$|\{env:)[^\s/]{1,512}(?=@)/g, REDACTED)
    .replace(/(?<![\w+-]|sha256:|[\w-][@#])[\w+-]{20,}=*/g, (run) => (looksRandom(run) ? REDACTED : run));
}

/** The words of a command line as they may be shown. */
export function concealWords(command: readonly string[]): string[] {
  return namedWords(command.map((whole) => ({ text: whole, whole }))).map(
    (value) => value.whole.slice(0, value.whole.length - value.text.length) + conceal(value),
  );
}

/** A command line as it may be shown. */
export function concealCommand(command: readonly { text: string }[]): string {
  return concealWords(command.map(({ text }) => text))
    .map((text) => (/^$|\s/.test(text) ? `"${text.replaceAll('"', '\\"')}"` : text))
    .join(' ');
}
