/**
 * A map for entries that come and go with every call. A plain one leaves discarded tables behind, which
 * point to their old values until the next full collection, so that every call's objects are copied to
 * the old generation. Here a deleted value is let go of at once.
 */
export class BusyMap<Key, Value> {
  readonly #cells = new Map<Key, { value: Value | undefined }>();

  get size(): number {
    return this.#cells.size;
  }

  get(key: Key): Value | undefined {
    return this.#cells.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.#cells.set(key, { value });
  }

  delete(key: Key): boolean {
    const cell = this.#cells.get(key);
    if (cell) cell.value = undefined;
    return this.#cells.delete(key);
  }

  values(): Value[] {
    return [...this.#cells.values()].flatMap(({ value }) => (value === undefined ? [] : [value]));
  }
}
