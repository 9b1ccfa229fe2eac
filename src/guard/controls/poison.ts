import { LRUCache } from 'lru-cache';
import { definitionSignals, textSignals } from '../../analysis/definitions/analyse.js';
import { type ServerContext, serverContext } from '../../analysis/definitions/context.js';
import { isPoison } from '../../analysis/definitions/signal.js';
import { clip, visible } from '../../base/visible.js';
import type { Definition } from '../../protocol/listing.js';
import type { Log } from '../observe/log.js';
import { type Control, resultIn, withResult } from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';
import type { Page } from './catalog.js';
import { fitsAny } from './names.js';
import type { ToolJudge } from './tools.js';

/** Withholds a tool whose text attacks the model. The refusal is in our words, and never quotes the attack. */
export function poisonJudge(allowed: readonly string[]): ToolJudge {
  const contexts = new WeakMap<Page, ServerContext>();
  const verdicts = new WeakMap<Definition, Refusal | undefined>();
  const judge: ToolJudge = (tool, page) => {
    if (fitsAny(allowed, tool.name)) return undefined;
    const context = contexts.get(page) ?? serverContext({ tools: [...page.byName.values()].flat() });
    contexts.set(page, context);
    const signal = definitionSignals(tool, context).find(isPoison);
    if (!signal) return undefined;
    return new Refusal(
      'tool-poisoned',
      `The tool ${visible(clip(tool.name, 128))} is withheld: it ${signal.reason}.`,
      {
        detail: 'To offer it all the same, list it under tools.allowPoisoned.',
      },
    );
  };
  return (tool, page) => {
    if (!verdicts.has(tool)) verdicts.set(tool, judge(tool, page));
    return verdicts.get(tool);
  };
}

/** Takes out a server's instructions if they attack the model. */
export function poisonedInstructions(log: Log): Control {
  const verdicts = new LRUCache<string, boolean>({
    max: 100,
    memoMethod(instructions) {
      const signal = textSignals(instructions, serverContext({}), 'instructions').find(isPoison);
      const remedy = 'To pass them on all the same, set tools.allowPoisonedInstructions.';
      if (signal)
        log.notice(
          'instructions-poisoned',
          `The server's instructions are withheld: their text ${signal.reason}. ${remedy}`,
        );
      return signal !== undefined;
    },
  });
  return {
    fromServer(envelope, { call }) {
      if (call?.method !== 'initialize' && call?.method !== 'server/discover') return undefined;
      const instructions = resultIn(envelope)?.instructions;
      const poisoned = typeof instructions === 'string' && verdicts.memo(instructions);
      return poisoned ? withResult(envelope, { instructions: undefined }) : undefined;
    },
  };
}
