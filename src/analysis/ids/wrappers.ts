import { type Column, distinct, sharedPrefix } from './columns.js';
import { firstOf, range } from './part.js';

/** Shorter text is printable by chance too often, so it must be a number. */
const MIN_TEXT = 6;
const MAX_LABEL = 32;

const DATE = /(20\d\d)-?([01]\d)-?([0-3]\d)[T _-]?([0-2]\d)[:-]?([0-5]\d)[:-]?([0-5]\d)(?:[.,_-]?(\d{3}))?/;

/** The column with a calendar time replaced by its milliseconds since 1970, so that it carries as a number. */
export function withNumericDates(column: Column): Column {
  const dates = column.map((text) => DATE.exec(text));
  const day = dates[0]?.slice(1, 3).join();
  if (column.length < 2 || dates.some((date) => date?.slice(1, 3).join() !== day) || !day) return column;
  return column.map((text) =>
    text.replace(DATE, (_, year, month, date, hour, minute, second, ms) => {
      return `.${Date.UTC(year, month - 1, date, hour, minute, second, ms ?? 0)}.`;
    }),
  );
}

/** The text inside a column that is percent-encoded, or printable text in hexadecimal or base64. */
export function unwrapped(column: Column): Column | undefined {
  if (column.every((text) => /%[2-7][\dA-F]/.test(text) && !/%(?![\dA-F]{2})/.test(text))) {
    return column.map((text) =>
      text.replace(/%(..)/g, (_, hex) => Buffer.from(hex, 'hex').toString('latin1')),
    );
  }
  // A label before the encoded text hides where its groups of characters begin.
  const label = column.length > 1 ? sharedPrefix(column) : 0;
  return firstOf(new Set([0, ...range(label - MAX_LABEL, MAX_LABEL + 1).filter((at) => at > 0)]), (start) => {
    const texts = column.map((text) => text.slice(start));
    return decoded(texts, /^(?:[\da-f]{2})+$/i, 'hex') ?? decoded(texts, /^[\w+/-]+={0,2}$/, 'base64');
  });
}

function decoded(column: Column, shape: RegExp, encoding: 'hex' | 'base64'): Column | undefined {
  const texts: string[] = [];
  for (const text of column) {
    const plain = shape.test(text) ? Buffer.from(text, encoding).toString('latin1') : '';
    // Most pairs of decimal digits are printable when read as hexadecimal.
    const numberOnly = plain.length < MIN_TEXT || /^\d+$/.test(text);
    if (!(numberOnly ? /^\d+$/ : /^[ -~\t\r\n]+$/).test(plain)) return;
    texts.push(plain);
  }
  return distinct(texts) === distinct(column) ? texts : undefined;
}
