import {
  findSecrets,
  isSecretName,
  looksRandom,
  REDACTED,
  redactSecrets,
} from '../../analysis/secrets/index.js';
import { namedWords, type Setting, type Word } from '../launch/word.js';
import { expand, referencesIn, withDefaults } from './variables.js';

type Value = Pick<Setting, 'text'> & Partial<Pick<Setting, 'name'>>;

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

/** A command line as it may be shown. */
export function concealCommand(command: readonly Word[]): string {
  return namedWords(command)
    .map((value, index) => {
      const whole = command[index]?.text ?? '';
      const text = whole.slice(0, whole.length - value.text.length) + conceal(value);
      return /^$|\s/.test(text) ? `"${text.replaceAll('"', '\\"')}"` : text;
    })
    .join(' ');
}
