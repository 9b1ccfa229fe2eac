import { visible } from '../base/visible.js';

/**
 * Makes any text safe in HTML and XML, between tags and inside double quotes. What XML 1.0 cannot hold
 * even as a reference (controls, lone surrogates, U+FFFE, U+FFFF) is spelled out or replaced.
 */
export function escapeMarkup(text: string): string {
  return visible(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}
