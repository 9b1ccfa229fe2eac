/** The options of `audit` that only the State family reads. */
export type StateOptions = Record<never, never>;
