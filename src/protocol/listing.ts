import type { JsonObject } from '../base/json.js';

/**
 * A tool, prompt, resource or resource template as the server sent it. Only `name` is known to be a
 * string: every other field is untrusted, and may have any shape.
 */
export interface Definition extends JsonObject {
  name: string;
}

/** Everything that a server shows to a model. `inspect --format json` saves this shape. */
export interface Listing {
  serverInfo?: { name?: string; version?: string };
  capabilities?: JsonObject;
  instructions?: string;
  tools: Definition[];
  prompts: Definition[];
  resources: Definition[];
  resourceTemplates: Definition[];
}

/** Each list of a listing, with the method that pages through it and the capability that declares it. */
export const LISTS = [
  { key: 'tools', method: 'tools/list', capability: 'tools' },
  { key: 'prompts', method: 'prompts/list', capability: 'prompts' },
  { key: 'resources', method: 'resources/list', capability: 'resources' },
  { key: 'resourceTemplates', method: 'resources/templates/list', capability: 'resources' },
] as const;

export type ListKey = (typeof LISTS)[number]['key'];
