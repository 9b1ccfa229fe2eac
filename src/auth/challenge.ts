/** RFC 6750 section 3. Parameters without a value are left out. */
export function formatChallenge(parameters: Record<string, string | undefined>): string {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    value ? [`${name}="${value.replace(/[^\x20-\x7e]/g, '?').replace(/["\\]/g, '\\$&')}"`] : [],
  );
  return `Bearer ${pairs.join(', ')}`;
}

// A scheme, or a parameter with a quoted or a bare value (RFC 9110 section 11.6.1).
const ITEM = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** The parameters of the Bearer challenge among those in a `WWW-Authenticate` header, if there is one. */
export function parseChallenge(header: string): Map<string, string> | undefined {
  let parameters: Map<string, string> | undefined;
  for (const [, word = '', quoted, bare] of header.matchAll(ITEM)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value !== undefined) parameters?.set(word.toLowerCase(), value);
    else if (parameters) break;
    else if (word.toLowerCase() === 'bearer') parameters = new Map();
  }
  return parameters;
}
