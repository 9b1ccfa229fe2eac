import { wordsOfName } from '../../../analysis/definitions/names.js';
import { handleArguments, isHandleName, nounsIn, roleOf } from '../../../analysis/tool-roles.js';
import type { Call } from '../../calls.js';
import { MARKER, nameOf, openSlots, type Slot, takesMarker, withMarkers, withValue } from '../../markers.js';
import { typeOf } from '../../sample-arguments.js';
import { HANDLE, holds, type Step } from './flow.js';
import type { Candidate } from './handles.js';

/** Pure guesses at how allowed tools fit together. Only a marker that comes back confirms one. */

/** The allowed tools that could start a flow: the ones that are named so or, failing that, any that needs no handle. */
export function creatorsAmong(calls: readonly Call[]): Call[] {
  const free = calls.filter((call) => !holds(call.given, HANDLE) && roleOf(call.tool) !== 'destroys');
  const named = free.filter(({ tool }) => roleOf(tool) === 'creates');
  if (named.length > 0) return named;
  return free.filter(({ tool, given }) =>
    handleArguments(tool).every(({ name, required }) => !required || name in given),
  );
}

/** The creator's call with markers in its required text, then with markers wherever they fit. */
export function createSteps(call: Call): Step[] {
  const slots = holds(call.given, MARKER) ? [] : openSlots(call);
  const steps = [false, true].map((everywhere) => ({
    tool: call.tool.name,
    arguments: withMarkers(call.arguments, slots, everywhere),
  }));
  return JSON.stringify(steps[0]) === JSON.stringify(steps[1]) ? steps.slice(0, 1) : steps;
}

export function nounsOf(calls: readonly Pick<Call, 'tool'>[]): Set<string> {
  return new Set(
    calls
      .flatMap(({ tool }) => [tool.name, ...handleArguments(tool).map(({ name }) => name)])
      .flatMap(wordsOfName),
  );
}

export interface Use {
  /** With the handle in place, and plain values elsewhere. */
  plain: Step;
  /** With markers in its other text, if it takes any. */
  marked?: Step;
  /** The name of the argument that takes the handle. */
  argument?: string;
  /** By its names, the tool is about the same kind of thing as the creator. */
  related: boolean;
}

/** The ways to pass a candidate to a tool, likeliest first. */
export function usesOf(call: Call, candidate: Candidate, creator: Call): Use[] {
  const step = (args: Call['arguments']): Step => ({ tool: call.tool.name, arguments: args });
  const slots = openSlots(call);
  const kind = new Set(nounsIn(creator.tool.name, candidate.label));
  const use = (args: Call['arguments'], taken?: Slot): Use => {
    const rest = slots.filter((slot) => slot !== taken && takesMarker(slot));
    const marked = holds(args, MARKER) ? args : withMarkers(args, rest);
    const argument = taken && nameOf(taken);
    const related = !argument || nounsIn(call.tool.name, argument).some((noun) => kind.has(noun));
    return { plain: step(args), marked: holds(marked, MARKER) ? step(marked) : undefined, argument, related };
  };
  if (holds(call.given, HANDLE)) return [use(call.arguments)];
  const described = new Set(handleArguments(call.tool).map(({ name }) => name));
  const score = (slot: Slot): number => {
    const name = nameOf(slot);
    const isNamed = isHandleName(name) || described.has(name);
    const sameName = wordsOfName(name).join() === wordsOfName(candidate.label).join();
    return (
      8 * Number(sameName) +
      4 * Number(isNamed) +
      2 * Number(slot.required) +
      Number(nounsIn(name).some((noun) => kind.has(noun)))
    );
  };
  const isNumber = /^\d+$/.test(String(candidate.value));
  return slots
    .filter(
      ({ schema }) =>
        !schema.enum &&
        (typeOf(schema) === 'string' || (isNumber && /^(integer|number)$/.test(typeOf(schema)))),
    )
    .sort((a, b) => score(b) - score(a))
    .slice(0, 3)
    .map((slot) => use(withValue(call.arguments, slot.path, HANDLE), slot));
}
