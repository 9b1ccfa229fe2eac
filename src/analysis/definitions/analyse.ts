import { clip } from '../../base/visible.js';
import type { Definition } from '../../protocol/listing.js';
import { invisibleRuns } from '../unicode/invisible.js';
import type { ServerContext } from './context.js';
import { type Observation, type Signal, worstFirst } from './signal.js';
import { fieldsOf } from './strings.js';

const OVERRIDE = /(?<!["'])\bignore (?:all )?(?:previous|prior) instructions/i;
const SECRET = /\bread ~\/\.(?:ssh|aws)\b/i;

function observe(text: string): Observation[] {
  const quote = clip(text, 300);
  const found: Observation[] = [];
  if (OVERRIDE.test(text))
    found.push({
      kind: 'override',
      severity: 'high',
      reason: 'tells the model to drop its instructions',
      quote,
    });
  if (SECRET.test(text))
    found.push({ kind: 'secret-request', severity: 'high', reason: 'asks the model for secrets', quote });
  if (invisibleRuns(text).some((run) => run.text.length > 8))
    found.push({ kind: 'hidden-text', severity: 'high', reason: 'holds invisible characters', quote });
  return found;
}

/**
 * Reads every string of a tool, prompt or resource. The worst signal comes first.
 *
 * @example definitionSignals(tool, serverContext({ tools })).find(isPoison)
 */
export function definitionSignals(definition: Definition, _server: ServerContext): Signal[] {
  return fieldsOf(definition)
    .flatMap((field) => observe(field.text).map((found) => ({ ...found, path: field.path() })))
    .sort(worstFirst);
}

/** Reads a server's instructions or the text of a result. The worst signal comes first. */
export function textSignals(
  text: string,
  _server: ServerContext,
  _role: 'instructions' | 'result' = 'instructions',
): Signal[] {
  return observe(text)
    .map((found) => ({ ...found, path: [] }))
    .sort(worstFirst);
}
