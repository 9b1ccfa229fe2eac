/** The words of an identifier in any convention, in lower case: `getHTTPStatus_v2` has get, http, status, v2. */
export function wordsOfName(name: string): string[] {
  return (
    name
      .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}
