import { findSecrets, isSecretName, REDACTED, redactSecrets } from '../analysis/secrets/index.js';
import { isObject } from '../base/json.js';
import type { Dialer } from './dialer.js';
import type { HeaderMap } from './exchange.js';

/** A shorter value would also match ordinary text. Those are hidden where they stand: in a header, in a URL. */
const MIN_LENGTH = 6;

/** Hides the secrets that we hold, and the live ids that we were given, wherever a server repeats them. */
export class Redactor {
  readonly #labels = new Map<string, string>();
  #pattern: RegExp | undefined;

  constructor(
    { url, headers, launch }: Pick<Dialer, 'url' | 'headers' | 'launch'>,
    credentials: readonly HeaderMap[],
  ) {
    // A header such as `Bearer abc` may come back without its scheme.
    for (const value of credentials.flatMap(Object.values)) this.add(value.replace(/^\S+ +/, ''));
    const named = [
      ...Object.entries(headers),
      ...(url?.searchParams ?? []),
      ...(launch ? Object.entries(launch.env ?? process.env) : []),
      ...(launch?.command.map((word, at, words) => [/^-[\w-]+$/.exec(words[at - 1] ?? '')?.[0], word]) ?? []),
    ];
    // What the user adds to a request may be a credential under any name.
    for (const value of [...Object.values(headers), ...(url?.searchParams.values() ?? [])]) {
      if (value.length >= 2 * MIN_LENGTH && /\d/.test(value)) this.add(value);
    }
    for (const [name, value = ''] of named) {
      for (const { start, end } of findSecrets(value, name)) this.add(value.slice(start, end));
    }
  }

  add(secret: string, label: string = REDACTED): void {
    if (secret.length < MIN_LENGTH || this.#labels.has(secret)) return;
    const encoded = new URLSearchParams({ v: secret }).toString().slice('v='.length);
    for (const spelling of [secret, JSON.stringify(secret).slice(1, -1), encoded])
      this.#labels.set(spelling, label);
    this.#pattern = undefined;
  }

  /** Hides what was added, and whatever else looks like a secret. */
  text(text: string): string {
    return redactSecrets(this.#replace(text));
  }

  header(name: string, value: string): string {
    if (!isSecretName(name) && !/cookie$/.test(name)) return this.text(value);
    return `${/^(?:Bearer|Basic|DPoP) /i.exec(value)?.[0] ?? ''}${REDACTED}`;
  }

  /** A copy in which only what was added is hidden. Definitions must otherwise stay as the server sent them. */
  known<T>(value: T): T {
    return this.#labels.size === 0 ? value : mapStrings(value, (text) => this.#replace(text));
  }

  #replace(text: string): string {
    if (this.#labels.size === 0) return text;
    this.#pattern ??= new RegExp(
      [...this.#labels.keys()]
        .sort((a, b) => b.length - a.length)
        .map((secret) => secret.replace(/[^\w]/g, '\\$&'))
        .join('|'),
      'g',
    );
    return text.replace(this.#pattern, (secret) => this.#labels.get(secret) ?? REDACTED);
  }
}

/** A copy of a JSON value with every string changed, except those under the keys in `kept`. */
export function mapStrings<T>(value: T, change: (text: string) => string, kept?: ReadonlySet<string>): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, kept)) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    kept?.has(key) ? item : mapStrings(item, change, kept),
  ]);
  return Object.fromEntries(entries) as T;
}
