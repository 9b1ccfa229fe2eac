import type { CodeFacts } from '../facts.js';
import { type Access, codeOf, type Step, type TableUse } from '../flow/frame.js';
import { has, type Site } from '../flow/value.js';
import type { Node } from '../syntax/node.js';

export const SESSIONS = /session|transport/i;
export const SESSION_HEADER = /mcp[-_]session[-_]id|onsessioninitialized/i;

/** Tables are told apart by their name and their file. */
export function tableOf({ file, table }: TableUse): string {
  return `${file.path}\0${table}`;
}

/** The writes to tables that hold a server's MCP sessions. */
export function sessionWrites({ flow }: CodeFacts): Access[] {
  const byHeader = new Set(flow.accesses.filter(({ key }) => has(key, 'session')).map(tableOf));

  return flow.accesses.filter(
    (access) =>
      access.stored &&
      !access.run.tool &&
      (byHeader.has(tableOf(access)) ||
        (SESSIONS.test(access.table) && access.file.mentions(SESSION_HEADER))),
  );
}

/**
 * The names of tables that a tool lists to anyone, such as a shared board: their keys are no secret.
 * A table may be passed from file to file, so its name alone counts.
 */
export function publicTables({ flow }: CodeFacts): Set<string> {
  return new Set(flow.listings.filter((step) => !comparesOwner(step)).map(({ table }) => table));
}

const IDENTITY =
  /owner|user|principal|subject|\bsub\b|tenant|client_?id|identity|caller|claim|auth_?(info|context|hash)|token_?hash|fingerprint/i;
const COMPARISON = /[=!]=|\bequals?\b|equal\(|compare/i;
const OWNER_CHECK =
  /(own(s|ed|er)\w*|belongs\w*|authori[sz]e\w*|access\w*|same_?(user|principal)\w*|(verify|check|assert|validate)\w*(session|binding)\w*)[?!]?\(/i;

const MAX_LINE = 300;
const compared = new WeakMap<Node, boolean>();

function compares(site: Site): boolean {
  const isComparison = (line: string): boolean =>
    OWNER_CHECK.test(line.replaceAll('get_access_token', '')) ||
    (COMPARISON.test(line) && IDENTITY.test(line));
  const result =
    compared.get(site.node) ??
    codeOf(site)
      .split('\n')
      .some((line) => isComparison(line.slice(0, MAX_LINE)));
  compared.set(site.node, result);
  return result;
}

/** Whether the function of a step, or the handler that led to it, compares identities. */
export function comparesOwner({ file, within, run }: Step): boolean {
  return compares({ file, node: within }) || compares(run.entry);
}
