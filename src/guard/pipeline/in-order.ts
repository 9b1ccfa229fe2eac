import type { MaybePromise } from '../../base/maybe-promise.js';

export type Step = () => MaybePromise<void>;

/** Runs steps one after another, at once where none before has to wait. */
export class InOrder {
  #waiting: Step[] | undefined;
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  get backlog(): number {
    return this.#waiting?.length ?? 0;
  }

  run(step: Step): void {
    if (this.#waiting) {
      this.#waiting.push(step);
      return;
    }
    try {
      const pending = step();
      if (!pending) return;
      this.#waiting = [];
      void pending.catch(this.#onError).then(() => {
        const steps = this.#waiting ?? [];
        this.#waiting = undefined;
        for (const next of steps) this.run(next);
      });
    } catch (error) {
      this.#onError(error);
    }
  }
}
