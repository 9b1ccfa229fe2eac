import { hash } from 'node:crypto';
import { BulwarkError } from '../base/errors.js';
import { groupBy } from '../base/group.js';
import { isObject } from '../base/json.js';
import type { Definition, Listing } from '../protocol/listing.js';

/** Resources are left out: they are data, and come and go as files do. */
export const PINNED_LISTS = ['tools', 'prompts', 'resourceTemplates'] as const;
export type PinnedList = (typeof PINNED_LISTS)[number];

/** How a server is started or reached. Of variables and headers it holds only the names. */
export interface PinnedLaunch {
  command?: string[];
  url?: string;
  env?: string[];
  headers?: string[];
}

/** The text that a server puts before a model. */
export interface Offer extends Record<PinnedList, Definition[]> {
  instructions?: string;
}

/** What was approved of one server. */
export interface Pin extends Offer {
  name: string;
  /** What the server calls itself. It helps to find the pin, and approves nothing. */
  serverName?: string;
  launch?: PinnedLaunch;
}

export const NOTHING: Offer = { tools: [], prompts: [], resourceTemplates: [] };

const MAX_DEPTH = 128;

/** By code unit, so that the order is the same in every locale. */
export function inOrder(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** A copy with sorted keys. A schema's `required` is a set, which some servers write in any order. */
function sorted(value: unknown, depth: number, key?: string): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH)
    throw new BulwarkError(
      'definition-too-deep',
      `A definition is nested more than ${MAX_DEPTH} levels deep.`,
    );
  if (Array.isArray(value)) {
    const isSet = key === 'required' && value.every((item) => typeof item === 'string');
    return isSet ? value.toSorted(inOrder) : value.map((item) => sorted(item, depth + 1));
  }
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => inOrder(a, b))
      .map(([name, member]) => [name, sorted(member, depth + 1, name)]),
  );
}

/** Only 2025-11-25 has this field, so a server of both eras lists it in one. It holds no text of the server's. */
function isTaskSupport(execution: unknown): boolean {
  return (
    isObject(execution) &&
    /^\{"taskSupport":"(?:forbidden|optional|required)"\}$/.test(JSON.stringify(execution))
  );
}

/** A definition as the lock holds it: every field, known or not, in a fixed order with the name first. */
export function normalised(definition: Definition): Definition {
  const { name, execution, ...rest } = definition;
  const fields = execution === undefined || isTaskSupport(execution) ? rest : { ...rest, execution };
  return { name, ...(sorted(fields, 0) as object) };
}

/**
 * Before 2026-07-28 an output schema had to be of an object, so the official SDK lists any other to older clients as
 * the one property `result`. That envelope holds no text of the server's.
 */
function withoutEnvelope(definition: Definition): Definition {
  const { outputSchema } = definition;
  const result = Object(Object(outputSchema).properties).result;
  if (!isObject(result) || result.type === 'object') return definition;
  const envelope = { $schema: result.$schema, properties: { result }, required: ['result'], type: 'object' };
  if (JSON.stringify(outputSchema) !== JSON.stringify(envelope)) return definition;
  const text = JSON.stringify(result).replaceAll('"$ref":"#/properties/result', '"$ref":"#');
  return { ...definition, outputSchema: JSON.parse(text) };
}

const digests = new WeakMap<Definition, string>();

/** SHA-256, in hex. Two definitions that differ only in the order of their keys, or by their era, have the same. */
export function digestOf(definition: Definition): string {
  const digest =
    digests.get(definition) ?? hash('sha256', JSON.stringify(withoutEnvelope(normalised(definition))));
  digests.set(definition, digest);
  return digest;
}

/** The part of a listing that is pinned, in the lock's order. */
export function offerOf(listing: Offer | Listing): Offer {
  const tidy = (definitions: readonly Definition[]): Definition[] =>
    definitions.map(normalised).sort((a, b) => inOrder(a.name, b.name) || inOrder(digestOf(a), digestOf(b)));
  return {
    instructions: listing.instructions || undefined,
    tools: tidy(listing.tools),
    prompts: tidy(listing.prompts),
    resourceTemplates: tidy(listing.resourceTemplates),
  };
}

/** Where two definitions have one name, a call could reach either, so they are judged together. */
export function groupedByName(definitions: readonly Definition[]): Map<string, Definition[]> {
  return groupBy(definitions, ({ name }) => name);
}
