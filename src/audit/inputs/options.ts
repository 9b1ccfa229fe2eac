/** The options of `audit` that only the input and output checks read. */
export type InputOptions = Record<never, never>;
