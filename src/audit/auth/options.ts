/** The options of `audit` that only the Auth family reads. */
export type AuthOptions = Record<never, never>;
