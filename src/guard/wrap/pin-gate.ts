import { isObject } from '../../base/json.js';
import { clip, visible } from '../../base/visible.js';
import { NOUNS } from '../../pins/changes.js';
import { digestOf, groupedByName, NOTHING, type Offer, type PinnedList } from '../../pins/pin.js';
import type { Envelope } from '../../protocol/envelope.js';
import { type Definition, LISTS } from '../../protocol/listing.js';
import type { Log } from '../observe/log.js';
import {
  type Call,
  type Control,
  type Exchange,
  resultIn,
  type Verdict,
  withResult,
} from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';
import { noticeOnce } from './notice-once.js';

export interface GateOptions {
  log: Log;
  /** Says how to approve a change. */
  remedy(): string;
  /** The client's user can approve, so refusals carry the remedy. Otherwise only the log does. */
  tellsClient?: boolean;
  /** Hides the secrets that the server was given, as `pin` does before it writes. */
  redact?<T>(value: T): T;
  onWithheld?(withheld: Partial<Offer>): void;
}

/** Lets a client see and use only what a pin holds. Until it is given one, that is nothing. */
export class PinGate implements Control {
  readonly #options: GateOptions;
  readonly #notice: (refusal: Refusal) => void;
  #approved: Record<PinnedList, Map<string, Definition[]>> = indexOf(NOTHING);
  #instructions: string | undefined;
  /** Approved prompts that were last listed with another text. */
  readonly #changedPrompts = new Map<string, Definition>();

  constructor(options: GateOptions) {
    this.#options = options;
    this.#notice = noticeOnce(options.log);
  }

  enforce(pin: Offer): void {
    this.#approved = indexOf(pin);
    this.#instructions = pin.instructions;
  }

  readonly toolJudge = (tool: Definition): Refusal | undefined => this.#judge('tools', tool);

  /** A server may also answer to a name that it does not list. */
  fromClient({ method, params: { name } }: Call): Verdict {
    const list = method === 'tools/call' ? 'tools' : method === 'prompts/get' ? 'prompts' : undefined;
    if (!list) return undefined;
    if (typeof name !== 'string' || !this.#approved[list].has(name))
      return this.#refusal(`The ${describe(list, String(name))} is unknown: it is not among those approved.`);
    const changed = list === 'prompts' ? this.#changedPrompts.get(name) : undefined;
    return changed && this.#judge(list, changed);
  }

  fromServer(envelope: Envelope, { call }: Exchange): Verdict {
    const result = resultIn(envelope);
    if (!call || !result) return undefined;
    if (isOpening(call))
      return this.#allows(result.instructions)
        ? undefined
        : withResult(envelope, { instructions: undefined });
    const list = LISTS.find(({ method }) => method === call.method)?.key;
    if (list !== 'prompts' && list !== 'resourceTemplates') return undefined;
    const listed = result[list];
    if (!Array.isArray(listed)) return undefined;
    if (list === 'prompts') for (const item of listed) this.#changedPrompts.delete(item?.name);
    const kept = listed.filter((item) => isDefinition(item) && this.#offers(list, item));
    return kept.length === listed.length ? undefined : withResult(envelope, { [list]: kept });
  }

  #offers(list: PinnedList, definition: Definition): boolean {
    const refusal = this.#judge(list, definition);
    if (!refusal) return true;
    if (list === 'prompts' && this.#approved.prompts.has(definition.name))
      this.#changedPrompts.set(definition.name, definition);
    this.#notice(refusal);
    return false;
  }

  #allows(instructions: unknown): boolean {
    if (!instructions || instructions === this.#instructions) return true;
    const text = this.#redact(String(instructions));
    if (typeof instructions === 'string' && text === this.#instructions) return true;
    this.#options.onWithheld?.({ instructions: text });
    this.#notice(
      this.#refusal("The server's instructions are withheld: they are not those that were approved."),
    );
    return false;
  }

  /** The refusal never quotes the new text, which a model must not read before the user has. */
  #judge(list: PinnedList, definition: Definition): Refusal | undefined {
    const approved = this.#approved[list].get(definition.name);
    const matches = (present: Definition): boolean =>
      approved?.some((known) => digestOf(known) === digestOf(present)) ?? false;
    if (matches(definition)) return undefined;
    const redacted = this.#redact(definition);
    if (matches(redacted)) return undefined;
    this.#options.onWithheld?.({ [list]: [redacted] });
    const why = approved ? 'it has changed since it was approved' : 'it is new, and has not been approved';
    return this.#refusal(`The ${describe(list, definition.name)} is withheld: ${why}.`);
  }

  #redact<T>(value: T): T {
    return this.#options.redact?.(value) ?? value;
  }

  #refusal(message: string): Refusal {
    const { remedy, tellsClient } = this.#options;
    return tellsClient
      ? new Refusal('not-approved', `${message} ${remedy()}`)
      : new Refusal('not-approved', message, { detail: remedy() });
  }
}

/** Whether the answer carries the server's instructions. */
export function isOpening({ method }: Call): boolean {
  return method === 'initialize' || method === 'server/discover';
}

export function isDefinition(item: unknown): item is Definition {
  return isObject(item) && typeof item.name === 'string';
}

function indexOf({
  tools,
  prompts,
  resourceTemplates,
}: Offer): Record<PinnedList, Map<string, Definition[]>> {
  return {
    tools: groupedByName(tools),
    prompts: groupedByName(prompts),
    resourceTemplates: groupedByName(resourceTemplates),
  };
}

function describe(list: PinnedList, name: string): string {
  return `${NOUNS[list]} ${visible(clip(name, 128))}`;
}
