/** Lines and columns count from 1. Columns count UTF-16 units, as editors and SARIF do. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

/** Turns offsets in a text into positions. The lines are indexed at the first call. */
export function positionsIn(file: string, text: string): (offset: number) => Position {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= [0, ...Array.from(text.matchAll(/\n/g), (end) => end.index + 1)];
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}
