import { isObject } from '../base/json.js';
import type { Definition } from '../protocol/listing.js';
import { wordsOfName } from './definitions/names.js';

/** Guesses from names and schemas. They order what is tried and suggest what to declare, and never decide a verdict. */

const HANDLE_WORDS = new Set([
  'id',
  'uuid',
  'guid',
  'handle',
  'ref',
  'reference',
  'token',
  'key',
  'ticket',
  'session',
]);
/** `api_key` and `page_token` name no state. */
const NOT_STATE = new Set([
  'api',
  'access',
  'auth',
  'page',
  'next',
  'secret',
  'idempotency',
  'public',
  'private',
  'sort',
]);
const CREATES = new Set([
  'create',
  'new',
  'open',
  'start',
  'begin',
  'make',
  'init',
  'upload',
  'save',
  'store',
  'register',
  'allocate',
  'add',
]);
const DESTROYS = new Set([
  'delete',
  'remove',
  'destroy',
  'drop',
  'clear',
  'close',
  'cancel',
  'end',
  'discard',
  'release',
  'purge',
  'checkout',
  'empty',
  'reset',
]);
const WRITES = new Set([
  'add',
  'append',
  'update',
  'set',
  'put',
  'write',
  'edit',
  'modify',
  'rename',
  'replace',
  'insert',
  'push',
  'send',
  'post',
  'save',
]);
const READS = new Set([
  'get',
  'read',
  'view',
  'show',
  'list',
  'fetch',
  'describe',
  'load',
  'peek',
  'check',
  'find',
  'lookup',
]);

export type ToolRole = 'creates' | 'reads' | 'writes' | 'destroys';

export function isHandleName(name: string): boolean {
  const words = wordsOfName(name);
  return HANDLE_WORDS.has(words.at(-1) ?? '') && !NOT_STATE.has(words.at(-2) ?? '');
}

/** The top-level arguments that seem to take a handle, required ones first. */
export function handleArguments({ inputSchema }: Definition): { name: string; required: boolean }[] {
  if (!isObject(inputSchema) || !isObject(inputSchema.properties)) return [];
  const required = new Set(Array.isArray(inputSchema.required) ? inputSchema.required : []);
  return Object.entries(inputSchema.properties)
    .filter(([name, schema]) => {
      const description =
        isObject(schema) && typeof schema.description === 'string' ? schema.description : '';
      return (
        isHandleName(name) ||
        /\bhandle (of|from|for|that)\b|\b(id|handle|identifier)\b[^.]{0,30}\breturned\b/i.test(description)
      );
    })
    .map(([name]) => ({ name, required: required.has(name) }))
    .sort((a, b) => Number(b.required) - Number(a.required));
}

/** What a tool seems to do to state. One that says nothing either way is taken to read. */
export function roleOf(tool: Definition): ToolRole {
  const hints = isObject(tool.annotations) ? tool.annotations : {};
  if (hints.readOnlyHint === true) return 'reads';
  const takesHandle = handleArguments(tool).some(({ required }) => required);
  for (const word of wordsOfName(tool.name)) {
    if (READS.has(word)) return 'reads';
    if (DESTROYS.has(word)) return 'destroys';
    if (CREATES.has(word) && !takesHandle) return 'creates';
    if (WRITES.has(word) || CREATES.has(word)) return 'writes';
  }
  return hints.destructiveHint === true ? 'destroys' : hints.readOnlyHint === false ? 'writes' : 'reads';
}

/** The words of these names that say what a tool is about. */
export function nounsIn(...names: string[]): string[] {
  return names
    .flatMap(wordsOfName)
    .filter((word) => ![CREATES, DESTROYS, WRITES, READS].some((verbs) => verbs.has(word)) && word !== 'id')
    .map((word) => word.replace(/s$/, ''));
}

/** Each tool that seems to hand out a handle, with the tools that seem to take it: they share a noun. */
export function likelyFlows(tools: readonly Definition[]): { creator: Definition; users: Definition[] }[] {
  const usersByNoun = new Map<string, Definition[]>();
  for (const tool of tools) {
    const names = handleArguments(tool).map(({ name }) => name);
    if (names.length === 0) continue;
    for (const noun of new Set(nounsIn(tool.name, ...names))) {
      const users = usersByNoun.get(noun) ?? [];
      usersByNoun.set(noun, users);
      users.push(tool);
    }
  }
  return tools
    .filter((tool) => roleOf(tool) === 'creates')
    .map((creator) => ({
      creator,
      // The noun with the fewest users says the most: in `acme_create_note`, that is `note`.
      users: nounsIn(creator.name)
        .map((noun) => usersByNoun.get(noun) ?? [])
        .filter((users) => users.some((user) => user !== creator))
        .reduce(
          (fewest, users) => (fewest.length === 0 || users.length <= fewest.length ? users : fewest),
          [],
        )
        .slice(0, 20)
        .filter((user) => user !== creator),
    }))
    .filter(({ users }) => users.length > 0);
}
