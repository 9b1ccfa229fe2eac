/** The same stretch of every sampled id, in the order of issue. */
export type Column = readonly string[];

export function reversed(text: string): string {
  return text.split('').reverse().join('');
}

export function shortest(column: Column): number {
  return Math.min(...column.map((text) => text.length));
}

export function longest(column: Column): number {
  return Math.max(...column.map((text) => text.length));
}

export function distinct(column: Column): number {
  return new Set(column).size;
}

/** How many leading characters all the texts share. */
export function sharedPrefix(column: Column): number {
  const first = column[0] ?? '';
  let length = 0;
  while (length < first.length && column.every((text) => text[length] === first[length])) length++;
  return length;
}

/** The column without what all its texts share at either end. A lone text has nothing to be compared with. */
export function trimmed(column: Column): Column {
  if (column.length < 2) return column;
  const start = sharedPrefix(column);
  return withoutSuffix(column.map((text) => text.slice(start)));
}

export function withoutSuffix(column: Column): Column {
  const last = column[0]?.at(-1);
  if (column.length < 2 || column.some((text) => text.at(-1) !== last)) return column;
  const length = sharedPrefix(column.map(reversed));
  return column.map((text) => text.slice(0, text.length - length));
}

/** Cuts every text at one place, counted from the end if negative. */
export function cut(column: Column, at: number): [Column, Column] {
  return [column.map((text) => text.slice(0, at)), column.map((text) => text.slice(at))];
}

/** The characters at one place, counted from the end if negative. */
export function charactersAt(column: Column, at: number): string {
  let characters = '';
  for (const text of column) characters += text.at(at) ?? '';
  return characters;
}
