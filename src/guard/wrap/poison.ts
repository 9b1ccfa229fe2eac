import { definitionSignals, textSignals } from '../../analysis/definitions/analyse.js';
import { serverContext } from '../../analysis/definitions/context.js';
import { isPoison, type Signal } from '../../analysis/definitions/signal.js';
import { clip, visible } from '../../base/visible.js';
import { LISTS } from '../../protocol/listing.js';
import { fitsAny } from '../controls/names.js';
import { poisonJudge } from '../controls/poison.js';
import type { ToolJudge } from '../controls/tools.js';
import type { Log } from '../observe/log.js';
import { type Control, resultIn, withResult } from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';
import { noticeOnce } from './notice-once.js';
import { isDefinition, isOpening } from './pin-gate.js';

export const POISON_REMEDY =
  "mcp-bulwark audit shows the text. If it is harmless, the user can add --allow-poisoned NAME to wrap in the client's config.";

/** The guard's judge, with the remedy that a user of `wrap` has. */
export function poisonedTools(allowed: readonly string[]): ToolJudge {
  const judge = poisonJudge(allowed);
  return (tool, page) => {
    const refusal = judge(tool, page);
    return refusal && new Refusal(refusal.reason, `${refusal.message} ${POISON_REMEDY}`);
  };
}

/** Withholds the rest of what can attack the model: instructions, and listed prompts, resources and templates. */
export function poisonedOffers(allowed: readonly string[], log: Log): Control {
  const notice = noticeOnce(log);
  const passes = (name: string, signals: Signal[]): boolean => {
    const signal = fitsAny(allowed, name) ? undefined : signals.find(isPoison);
    if (signal)
      notice(
        new Refusal(
          'poisoned',
          `"${visible(clip(name, 128))}" is withheld: the text ${signal.reason}. ${POISON_REMEDY}`,
        ),
      );
    return !signal;
  };
  return {
    fromServer(envelope, { call }) {
      const result = resultIn(envelope);
      if (!call || !result) return undefined;
      const { instructions } = result;
      if (
        isOpening(call) &&
        typeof instructions === 'string' &&
        !passes('instructions', textSignals(instructions, serverContext({})))
      )
        return withResult(envelope, { instructions: undefined });
      const key = LISTS.find(({ method }) => method === call.method)?.key;
      const listed = key && result[key];
      if (!key || key === 'tools' || !Array.isArray(listed)) return undefined;
      const definitions = listed.filter(isDefinition);
      const context = serverContext({ [key]: definitions });
      const kept = definitions.filter((item) => passes(item.name, definitionSignals(item, context)));
      return kept.length === listed.length ? undefined : withResult(envelope, { [key]: kept });
    },
  };
}
