import { extname } from 'node:path';

export type Language = 'javascript' | 'python' | 'go' | 'ruby' | 'csharp';

export interface Dialect {
  language: Language;
  /** The name of the tree-sitter grammar. */
  grammar: string;
}

const DIALECTS: [extensions: RegExp, dialect: Dialect][] = [
  [/^\.[cm]?ts$/, { language: 'javascript', grammar: 'typescript' }],
  [/^\.([cm]?js|[jt]sx)$/, { language: 'javascript', grammar: 'tsx' }],
  [/^\.py$/, { language: 'python', grammar: 'python' }],
  [/^\.go$/, { language: 'go', grammar: 'go' }],
  [/^\.r[bu]$/, { language: 'ruby', grammar: 'ruby' }],
  [/^\.cs$/, { language: 'csharp', grammar: 'c-sharp' }],
];

export function dialectOf(path: string): Dialect | undefined {
  const extension = extname(path).toLowerCase();
  return DIALECTS.find(([extensions]) => extensions.test(extension))?.[1];
}
