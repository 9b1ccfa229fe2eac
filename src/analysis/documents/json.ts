import { printParseErrorCode, visit } from 'jsonc-parser';
import { attach, checkDepth, Malformed, type OnQuirk, type Tree } from './tree.js';

const REASONS: Record<string, string> = {
  InvalidEscapeCharacter: 'a backslash in a string must be doubled, as in "C:\\\\Users"',
  InvalidUnicode: 'a backslash in a string must be doubled, unless four hex digits follow \\u',
  InvalidCharacter: 'a string holds a tab or another control character',
  UnexpectedEndOfString: 'a string is not closed on its line',
  UnexpectedEndOfComment: 'a comment is not closed',
  EndOfFileExpected: 'text follows the end of the document: check the outer braces',
  CloseBraceExpected: 'a closing brace is missing',
  CloseBracketExpected: 'a closing bracket is missing',
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing before this',
  PropertyNameExpected: 'a key in double quotes is expected',
  ValueExpected: 'a value is expected',
};

function strayReason(rest: string): string {
  if (/^['‘’“”„]/.test(rest)) return 'JSON needs straight double quotes';
  if (/^(?:NaN|Infinity)/.test(rest)) return 'JSON has no NaN or Infinity';
  return rest.startsWith('#')
    ? 'a comment in JSON starts with //'
    : 'this is not JSON: keys and text need double quotes';
}

/** Reads JSON, with comments and trailing commas. */
export function readTree(text: string, onQuirk: OnQuirk): Tree {
  const top: Tree = { value: [], offset: 0 };
  const ancestors: Tree[] = [];
  let parent = top;
  let key = '';
  let keyOffset = 0;
  let openComma: number | undefined;

  const add = (value: unknown, offset: number, length = 0): Tree => {
    const index = Array.isArray(parent.value) ? parent.value.length : undefined;
    const child = {
      value,
      offset,
      end: offset + length,
      keyOffset: index === undefined ? keyOffset : undefined,
      children: undefined,
    };
    attach(parent, index ?? key, child);
    openComma = undefined;
    return child;
  };
  const open = (value: unknown, offset: number): void => {
    checkDepth(ancestors.push(parent), offset);
    parent = add(value, offset);
  };
  const close = (offset: number): void => {
    parent.end = offset + 1;
    if (openComma !== undefined) onQuirk('trailing-comma', openComma);
    openComma = undefined;
    parent = ancestors.pop() ?? top;
  };

  visit(
    text,
    {
      onObjectBegin: (offset) => open({}, offset),
      onArrayBegin: (offset) => open([], offset),
      onObjectEnd: close,
      onArrayEnd: close,
      onLiteralValue: add,
      onObjectProperty: (name, offset) => {
        if (parent.children?.has(name)) onQuirk('repeated-key', offset);
        key = name;
        keyOffset = offset;
      },
      onSeparator: (char, offset) => {
        if (char === ',') openComma = offset;
      },
      onComment: (offset) => onQuirk('comment', offset),
      onError: (code, offset) => {
        const reason = REASONS[printParseErrorCode(code)] ?? strayReason(text.slice(offset));
        throw new Malformed(reason, offset);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return top.children?.get('0') ?? { value: undefined, offset: 0 };
}
