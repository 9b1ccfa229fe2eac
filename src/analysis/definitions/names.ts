/** The words of an identifier in any convention, in lower case: `getHTTPStatus_v2` has get, http, status, v2. */
export function wordsOfName(name: string): string[] {
  // Unicode classes are several times slower, and nearly every name is ASCII.
  if (/^[ -~]*$/.test(name))
    return (
      name
        .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' ')
        .toLowerCase()
        .match(/[a-z\d]+/g) ?? []
    );
  return (
    name
      .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

export const isIdentifier = (text: string): boolean => /^[\w-]+$/.test(text);
