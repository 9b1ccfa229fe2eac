import { RE2JS } from 're2js';

/** Matches in time linear in the text. Throws for lookaround and backreferences, which cannot. */
export function linearPattern(source: string): RE2JS {
  return RE2JS.compile(RE2JS.translateRegExp(source));
}
