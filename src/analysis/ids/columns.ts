/** The same stretch of every sampled id, in the order of issue. */
export type Column = readonly string[];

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
  return sharedLength(column, (text, index) => text.charCodeAt(index));
}

/** Past the end of a text its code is NaN, which equals nothing. */
function sharedLength(column: Column, codeAt: (text: string, index: number) => number): number {
  const first = column[0] ?? '';
  let shared = first.length;
  for (const text of column) {
    let length = 0;
    while (length < shared && codeAt(text, length) === codeAt(first, length)) length++;
    shared = length;
  }
  return shared;
}

/** The column without what all its texts share at either end. A lone text has nothing to be compared with. */
export function trimmed(column: Column): Column {
  if (column.length < 2) return column;
  const start = sharedPrefix(column);
  return withoutSuffix(column.map((text) => text.slice(start)));
}

export function withoutSuffix(column: Column): Column {
  if (column.length < 2) return column;
  const length = sharedLength(column, (text, index) => text.charCodeAt(text.length - 1 - index));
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
