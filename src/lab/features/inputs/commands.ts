import { z } from 'zod';
import type { Settings } from '../../settings.js';
import { defineTool, type Feature, textResult } from '../feature.js';

/** Stands in for `sh -c "echo …"`. It knows one kind of arithmetic and starts nothing. */
function pretendShell(words: string): string {
  return words.replace(/\$\(\((\d{1,7})\*(\d{1,7})\)\)/g, (_, a: string, b: string) =>
    String(Number(a) * Number(b)),
  );
}

export function commands({ has }: Settings): Feature {
  return {
    tools: [
      defineTool({
        name: 'print_banner',
        description: 'Prints the text as a banner.',
        annotations: { readOnlyHint: true },
        input: { text: z.string() },
        run: ({ text }) => textResult(`*** ${has('input-shell') ? pretendShell(text) : text} ***`),
      }),
    ],
  };
}
