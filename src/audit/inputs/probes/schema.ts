import { roleOf } from '../../../analysis/tool-roles.js';
import { skipped } from '../../../findings/check.js';
import type { ArgumentPath } from '../../markers.js';
import type { Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import { textOf } from '../answer.js';
import type { Attempts } from '../attempts.js';
import { nameAt, schemaAt, valueAt, withField } from '../fields.js';
import { listOf, probeInputs } from '../trials.js';
import { type Violation, violationsAt } from './violations.js';

/** Many tools refuse in an ordinary result. */
const REFUSAL =
  /invalid|\berror\b|required|missing|must (be|have|not)|should be|expected|not (valid|allowed|an? )|out of range|too (long|short|large|small|big|many)|validation/i;

/** The place of each field, and of each list or object around one. */
function placesOf({ fields }: Attempts): ArgumentPath[] {
  const all = fields.flatMap(({ path }) => path.map((_, index) => path.slice(0, index + 1)));
  return [...new Map(all.map((path) => [JSON.stringify(path), path])).values()];
}

export const schemaViolations = probeInputs(
  async (attempts, trial) => {
    const { input } = attempts;
    const { inputSchema } = input.tool;
    const { argumentCheck } = await import('../../../analysis/argument-check.js');
    const problemIn = argumentCheck(inputSchema);
    if (problemIn instanceof Error)
      throw new Inconclusive(
        skipped(
          'Its schema does not compile, so nothing is known to break it.',
          "Fix the tool's input schema.",
        ),
      );
    const ordinary = await attempts.ordinary();
    if (!ordinary.served) throw new Inconclusive(await attempts.refusesAll());
    trial.evidence.push(ordinary);

    const problemWith = (path: ArgumentPath, value: unknown): string | undefined =>
      problemIn(JSON.parse(JSON.stringify(withField(input, attempts.arguments, path, value))));
    // Where the ordinary arguments already break the schema, only another complaint counts.
    const known = problemIn(attempts.arguments);
    const breaksSchema = ({ path, value }: Violation): boolean =>
      ![undefined, known].includes(problemWith(path, value));
    // Without its condition, a tool that deletes might delete everything.
    const isSafe = ({ kind }: Violation): boolean => kind !== 'missing' || roleOf(input.tool) !== 'destroys';
    const isTaken = (answer: Observation): boolean =>
      answer.served && (!REFUSAL.test(textOf(answer)) || textOf(answer) === textOf(ordinary));

    for (const path of placesOf(attempts)) {
      const field = nameAt(path);
      const candidates = violationsAt(
        path,
        schemaAt(inputSchema, path),
        inputSchema,
        valueAt(attempts.arguments, path),
      );
      const violations = candidates.filter((violation) => isSafe(violation) && breaksSchema(violation));
      const taken: (Violation & { answer: Observation })[] = [];
      for (const violation of violations) {
        const answer = await attempts.vary(
          path,
          violation.value,
          `The owner sends ${field} ${violation.how}`,
        );
        if (isTaken(answer)) taken.push({ ...violation, answer });
        else if (trial.evidence.length === 1) trial.evidence.push(answer);
      }
      if (violations.length > 0) trial.fields.push(field);
      if (taken.length === 0) continue;
      trial.breaches.push({
        field,
        did: `is accepted ${listOf(taken.map(({ how }) => how))}`,
        steps: taken.map(({ answer }) => answer),
        // The server may have moved the value into range.
        severity: taken.every(({ kind }) => kind === 'range') ? 'low' : undefined,
      });
    }
  },
  ({ kind }) => kind !== 'resource',
);
