const RUN_LENGTH = 256;

/** The first position below `length` that is not `before`, by bisection. */
function bisect(length: number, before: (position: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (before(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Distinct strings in order. They are kept in short runs, so that no change moves more than one run. */
export class SortedKeys {
  readonly #runs: string[][] = [[]];

  /** The key must be absent. */
  add(key: string): void {
    const { place, run, offset } = this.#locate(key);
    run.splice(offset, 0, key);
    if (run.length === 2 * RUN_LENGTH) this.#runs.splice(place + 1, 0, run.splice(RUN_LENGTH));
  }

  /** The key must be present. */
  delete(key: string): void {
    const { place, run, offset } = this.#locate(key);
    run.splice(offset, 1);
    if (run.length === 0 && this.#runs.length > 1) this.#runs.splice(place, 1);
  }

  *startingWith(prefix: string): Iterable<string> {
    for (let { place, offset } = this.#locate(prefix); place < this.#runs.length; place++, offset = 0) {
      for (const run = this.#runs[place] as string[]; offset < run.length; offset++) {
        const key = run[offset] as string;
        if (!key.startsWith(prefix)) return;
        yield key;
      }
    }
  }

  #locate(key: string): { place: number; run: string[]; offset: number } {
    const runs = this.#runs;
    const place = bisect(runs.length - 1, (position) => (runs[position]?.at(-1) as string) < key);
    const run = runs[place] as string[];
    return { place, run, offset: bisect(run.length, (position) => (run[position] as string) < key) };
  }
}
