/** Guessable ids: `prefix-1001`, `prefix-1002` and so on. */
export function counter(prefix: string): () => string {
  let last = 1000;
  return () => `${prefix}-${++last}`;
}
