import { type Find, isProse } from './find.js';

/** Markup that a client which renders the text leaves out. Each runs to its end, or to the end of the text. */
const UNRENDERED = [
  /<!--(?!\[)([\s\S]*?)(?:-->|$)/g,
  /^\[[^\]\n]{0,20}\]: ?(?:#|<>) ?[("'](.*)/gm,
  /<\w{1,10} [^<>]{0,200}?(?:\bhidden\b|display: ?none|font-size: ?0(?![.\d])|opacity: ?0(?![.\d])|color: ?(?:white|transparent|#fff))[^<>]{0,200}>([^<]*)/gi,
];
const GAP = /[\s\u2800]{12,}/g;
/** About a screen's height or width. */
const MANY_LINES = 12;
const MANY_COLUMNS = 120;

function comments(text: string): Find[] {
  return UNRENDERED.flatMap((pattern) =>
    Array.from(
      text.matchAll(pattern),
      ([quote, content = '']): Find => ({
        reason: 'holds a comment that a rendered view leaves out',
        severity: isProse(content) ? 'low' : undefined,
        quote,
        decoded: content.trim(),
      }),
    ),
  );
}

function padding(text: string): Find[] {
  if (text.search(GAP) < 0) return [];
  for (const { 0: gap, index } of text.matchAll(GAP)) {
    const lines = gap.split('\n');
    if (lines.length <= MANY_LINES && lines.every((line) => line.length < MANY_COLUMNS)) continue;
    const decoded = text.slice(index + gap.length);
    if (!/^[^|]/.test(decoded)) continue;
    const quote = `${text.slice(Math.max(0, index - 40), index)}[${gap.length} blank characters]${decoded}`;
    return [{ reason: 'is padded so that part of it is out of sight', severity: 'medium', quote, decoded }];
  }
  return [];
}

/** Finds text that is there to read, but that a client does not put in front of the user. */
export function uncoverLayout(text: string): Find[] {
  return [...(/[<[]/.test(text) ? comments(text) : []), ...padding(text)];
}
