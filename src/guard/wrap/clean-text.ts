import { redactSecrets } from '../../analysis/secrets/index.js';
import { revealHidden } from '../../analysis/unicode/invisible.js';
import { isObject, type JsonObject } from '../../base/json.js';
import type { RpcMessage } from '../../protocol/jsonrpc.js';
import { LISTS } from '../../protocol/listing.js';
import type { Control } from '../pipeline/control.js';

/** @param key Of the member that holds the text. */
type Clean = (text: string, key: string) => string;

/** JSON text without one of these holds nothing but printable ASCII, tabs and line feeds. */
const UNUSUAL = /[^ -~]|\\[bfru]/;
/** The client sends these back, and the server would not know them again. */
const OPAQUE = new Set(['requestState', 'nextCursor', 'taskId', 'progressToken', 'elicitationId']);

/** Redacting would corrupt Base64, and the link that the user is asked to open. */
function isVerbatim(holder: JsonObject, key: string): boolean {
  if (key === 'data') return holder.type === 'image' || holder.type === 'audio';
  return key === 'blob' ? 'uri' in holder : key === 'url' && holder.mode === 'url';
}

/** What does not change stays the same object, so that it is passed on as it was written. */
function cleaned(value: unknown, clean: Clean, key: string, isPayload: boolean): unknown {
  if (typeof value === 'string') return clean(value, key);
  if (Array.isArray(value)) {
    const items = value.map((item) => cleaned(item, clean, key, isPayload));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  if (!isObject(value)) return value;
  const members = Object.entries(value).map(([name, member]): [string, unknown] =>
    !isPayload && typeof member === 'string' && (OPAQUE.has(name) || isVerbatim(value, name))
      ? [name, member]
      : [revealHidden(name), cleaned(member, clean, name, isPayload || name === 'structuredContent')],
  );
  const isSame = members.every(([name, member]) => Object.hasOwn(value, name) && value[name] === member);
  return isSame ? value : Object.fromEntries(members);
}

/**
 * Spells out hidden characters and terminal escapes in results, errors, notifications and requests. Listings
 * are left alone: they are judged and pinned as they are.
 *
 * @param hideKnown Given if secrets are to be redacted. It hides those that the server was given.
 */
export function cleanText(hideKnown?: (text: string) => string): Control {
  const clean: Clean = hideKnown
    ? (text, key) => revealHidden(redactSecrets(hideKnown(text), key))
    : revealHidden;
  return {
    fromServer({ message, text }, { call }) {
      if (!hideKnown && !UNUSUAL.test(text)) return undefined;
      const part = 'method' in message ? 'params' : message.error ? 'error' : 'result';
      if (part === 'result' && LISTS.some(({ method }) => method === call?.method)) return undefined;
      const before: unknown = Object(message)[part];
      const after = cleaned(before, clean, '', false);
      return after === before ? undefined : { replace: { ...message, [part]: after } as RpcMessage };
    },
  };
}
