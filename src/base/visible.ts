// Controls, invisible formatting, line separators, lone surrogates, fillers and variation selectors 17-256.
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\u115f\u1160\u3164\uffa0]|[\u{e0100}-\u{e01ef}]/gu;

/**
 * Makes untrusted text safe to show on one line: whatever a terminal would obey or a reader would
 * not see is spelled out.
 *
 * @example visible('a\x1b[2Jb') // 'a\\u{1b}[2Jb'
 */
export function visible(text: string): string {
  return text.replace(UNSEEN, (char) =>
    char === '\n' ? '\\n' : `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );
}

/** Shortens text to `max` characters, and marks the cut. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** Indented JSON that is safe in a terminal too: the same value, with every unseen character escaped. */
export function visibleJson(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(UNSEEN, (char) =>
    char === '\n' ? char : char.split('').map(escaped).join(''),
  );
}
