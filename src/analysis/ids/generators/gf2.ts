const WORDS = 4;
export const UNKNOWNS = 32 * WORDS;

/** Linear equations in 128 unknown bits, eliminated as they are added. */
export class BitEquations {
  /** Row `n` has its lowest set bit at `n`; its fifth word is the right-hand side, plus 2 once it is in use. */
  readonly #rows = new Int32Array(UNKNOWNS * (WORDS + 1));
  rank = 0;

  clear(): void {
    this.#rows.fill(0);
    this.rank = 0;
  }

  /** Adds the equation whose four words of coefficients start at `at`. False if it contradicts the others. */
  add(coefficients: Int32Array, at: number, bit: number): boolean {
    const rows = this.#rows;
    let a = coefficients[at] ?? 0;
    let b = coefficients[at + 1] ?? 0;
    let c = coefficients[at + 2] ?? 0;
    let d = coefficients[at + 3] ?? 0;
    let side = bit;
    while (a | b | c | d) {
      const word = a || b || c || d;
      const row = ((a ? 31 : b ? 63 : c ? 95 : 127) - Math.clz32(word & -word)) * (WORDS + 1);
      if (rows[row + WORDS] === 0) {
        rows[row] = a;
        rows[row + 1] = b;
        rows[row + 2] = c;
        rows[row + 3] = d;
        rows[row + WORDS] = side | 2;
        this.rank++;
        return true;
      }
      a ^= rows[row] ?? 0;
      b ^= rows[row + 1] ?? 0;
      c ^= rows[row + 2] ?? 0;
      d ^= rows[row + 3] ?? 0;
      side ^= (rows[row + WORDS] ?? 0) & 1;
    }
    return side === 0;
  }

  /** A solution, with unknown `n` as bit `n`. */
  solve(): bigint {
    let solution = 0n;
    for (let unknown = UNKNOWNS - 1; unknown >= 0; unknown--) {
      const [a = 0, b = 0, c = 0, d = 0, side = 0] = this.#rows.subarray(unknown * (WORDS + 1));
      const row = [d, c, b, a].reduce((bits, word) => (bits << 32n) | BigInt(word >>> 0), 0n);
      const ones = (row & solution).toString(2).replaceAll('0', '').length;
      solution |= BigInt((side ^ ones) & 1) << BigInt(unknown);
    }
    return solution;
  }
}
