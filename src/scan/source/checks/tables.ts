import type { CodeFacts } from '../facts.js';
import { type Access, codeAround, type Step, type TableUse } from '../flow/frame.js';
import { has } from '../flow/value.js';

const SESSIONS = /session|transport/i;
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
        (SESSIONS.test(access.table) && SESSION_HEADER.test(access.file.code))),
  );
}

/** Tables that a tool lists to anyone, such as a shared board. Their keys are not meant to be secret. */
export function publicTables({ flow }: CodeFacts): Set<string> {
  return new Set(flow.listings.filter((step) => !comparesOwner(step)).map(tableOf));
}

const IDENTITY =
  /owner|user|principal|subject|\bsub\b|tenant|client_?id|identity|caller|claim|auth_?(info|context|hash)|token_?hash|fingerprint/i;
const COMPARISON = /[=!]=|\bequals?\b|equal\(|compare/i;
const OWNER_CHECK =
  /(own(s|ed|er)\w*|belongs\w*|authori[sz]e\w*|access\w*|same_?(user|principal)\w*|(verify|check|assert|validate)\w*(session|binding)\w*)[?!]?\(/i;

/** Whether the function of a step, or the handler that led to it, compares identities. */
export function comparesOwner(step: Step): boolean {
  const { file, node } = step.run.entry;
  return [codeAround(step), codeAround({ file, within: node })]
    .flatMap((code) => code.split('\n'))
    .some(
      (line) =>
        OWNER_CHECK.test(line.replace(/get_access_token/g, '')) ||
        (COMPARISON.test(line) && IDENTITY.test(line)),
    );
}
