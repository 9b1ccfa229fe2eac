import { visible } from '../base/visible.js';

/**
 * The first character of what CI runners obey in a log: `::error::`, `##[error]`, `##vso[task.complete]`.
 * Any format may be printed there, so each spells that character in a way of its own.
 */
export const LOG_COMMAND = /:(?=:[a-z])(?<=^\s*:)|#(?=#(?:vso)?\[)/gi;

/** For formats that have no escapes, or in which a backslash does no harm. */
export function withoutLogCommands(line: string): string {
  return line.replace(LOG_COMMAND, '$&\\');
}

export function inert(line: string): string {
  return withoutLogCommands(visible(line));
}

/** The same JSON value. A line of it cannot start with a colon, and `#` stands only in strings. */
export function inertJson(json: string): string {
  return `${json.replace(LOG_COMMAND, '\\u0023')}\n`;
}
