import { visible } from '../base/visible.js';
import { LOG_COMMAND } from './log-commands.js';

const reference = (char: string): string => `&#${char.charCodeAt(0)};`;

/**
 * Makes any text safe in HTML and XML, between tags and inside double quotes. What XML 1.0 cannot hold
 * even as a reference (controls, lone surrogates, U+FFFE, U+FFFF) is spelled out or replaced.
 */
export function escapeMarkup(text: string): string {
  return visible(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"]/g, reference)
    .replace(LOG_COMMAND, reference);
}
