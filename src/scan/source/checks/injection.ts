import type { CodeFacts } from '../facts.js';
import type { Step } from '../flow/frame.js';
import { type Hazard, type Origin, originsOf, type Value } from '../flow/value.js';

/** The tool arguments in a value that no schema and no check has made safe for this use. */
export function uncheckedIn(
  facts: CodeFacts,
  step: Step,
  value: Value | undefined,
  hazard: Hazard,
): Origin[] {
  return originsOf(value, 'argument').filter(
    ({ label, passed = [] }) =>
      !passed.some((test) => test.hazards.includes(hazard) && !test.loosePrefix) &&
      !facts.isNarrowed(label, step),
  );
}

/** The argument is all of the value, rather than built into it: the tool was probably meant to work so. */
export function isWhole(value: Value): boolean {
  return value.pieces.length === 1;
}
