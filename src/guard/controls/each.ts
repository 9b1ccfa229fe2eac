import { andThen, type MaybePromise } from '../../base/maybe-promise.js';

/** Like `Promise.all`, but stays synchronous when every value is at hand. */
export function all<T>(values: MaybePromise<T>[]): MaybePromise<T[]> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as T[]);
}

/** The items that pass, or `undefined` if all do. */
export function narrowed<T>(
  items: T[],
  passes: (item: T) => MaybePromise<boolean>,
): MaybePromise<T[] | undefined> {
  return andThen(all(items.map(passes)), (passed) =>
    passed.includes(false) ? items.filter((_, index) => passed[index]) : undefined,
  );
}
