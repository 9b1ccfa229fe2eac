import { type Column, distinct, longest, shortest } from './columns.js';
import { unexplained } from './entropy.js';
import { firstOf, type Part, range } from './part.js';
import { type Context, explainStretch } from './stretch.js';
import { explainUuid, UUID } from './uuid.js';
import { unwrapped } from './wrappers.js';

const MAX_DEPTH = 8;
const MAX_FIELDS = 512;
/** No word list in use is longer than 65,536 entries. */
const WORD_BITS = 16;

/** Marks that base64 does not use come first: the others may be digits. */
const SEPARATORS = [/([^\w+/=-]+)/, /(\.)/, /(:)/, /(\|)/, /(=+)/, /(\/)/, /(_)/, /(?<=\w)(-)/, /(\+)/];

/** Takes the column apart, through its wrappers and separators, and explains each field that varies. */
export function explainFields(column: Column, context: Context, depth = 0): Part[] {
  if (longest(column) === 0 || (column.length > 1 && distinct(column) === 1)) return [];
  if (depth < MAX_DEPTH) {
    const words = areWords(column) && split(column, /[-_. ]|(?<=[a-z])(?=[A-Z\d])/);
    if (words) return words.flatMap((field) => explainWord(field, context));
    const inner = unwrapped(column);
    const fields = inner ? [inner] : fieldsOf(column);
    if (fields) return fields.flatMap((field) => explainFields(field, context, depth + 1));
  }
  return explainUuid(column, context) ?? explainStretch(column, context);
}

function fieldsOf(column: Column): Column[] | undefined {
  const aroundUuids = split(column, new RegExp(`(${UUID.source})`, 'i'));
  if (aroundUuids) {
    return aroundUuids.map((field, index) =>
      index % 2 ? field.map((text) => text.replaceAll('-', '')) : field,
    );
  }
  if (column.length < 3 && !column.every(hasFewMarks)) return;
  const fields = firstOf(SEPARATORS, (separator) => {
    const pieces = split(column, separator);
    // Marks that differ between samples are content.
    const alike = pieces?.every((piece, index) => index % 2 === 0 || distinct(piece) === 1);
    return alike ? pieces?.filter((_, index) => index % 2 === 0) : undefined;
  });
  // Groups of one size, as in a licence key, are one value.
  const sizes = fields?.flatMap((field) => [shortest(field), longest(field)]) ?? [];
  if (fields && fields.length > 2 && new Set(sizes).size === 1 && (sizes[0] ?? 0) <= 6) {
    return [column.map((_, index) => fields.map((field) => field[index]).join(''))];
  }
  return fields;
}

/** One or two samples cannot show which marks are separators, and many small fields agree by chance. */
function hasFewMarks(text: string): boolean {
  const marks = text.replace(/[a-z\d]/gi, '');
  return new Set(marks).size <= 3 && marks.length <= Math.min(8, text.length / 3);
}

/** The fields between the separators, if every text has equally many. */
function split(column: Column, separator: RegExp): Column[] | undefined {
  const count = column[0]?.split(separator, MAX_FIELDS + 1).length ?? 0;
  if (count < 2 || count > MAX_FIELDS) return;
  const rows = column.map((text) => text.split(separator, count + 1));
  if (rows.some((row) => row.length !== count)) return;
  return range(0, count).map((index) => rows.map((row) => row[index] ?? ''));
}

/** Words have twice the vowels of random letters, and hold far fewer bits. */
function areWords(column: Column): boolean {
  if (longest(column) > 256 || shortest(column) === longest(column)) return false;
  if (!column.every((text) => /^(?:[A-Za-z][a-z]{1,13}(?![a-z])[-_. ]?){2,}\d{0,6}$/.test(text)))
    return false;
  const letters = [...new Set(column.flatMap((text) => text.match(/[A-Za-z][a-z]+/g) ?? []))].join('');
  const vowels = letters.replace(/[^aeiou]/gi, '').length;
  const byChance = (letters.length * 5) / 26;
  return vowels > byChance + 4.5 * Math.sqrt(byChance);
}

function explainWord(column: Column, context: Context): Part[] {
  if (column.some((text) => /\d/.test(text))) return explainStretch(column, context);
  return [{ ...unexplained(column, context.counted, WORD_BITS), texts: undefined }];
}
