import { type CallToolResult, ProtocolError } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { SCOPE } from '../caller.js';
import type { HandleSettings, Settings } from '../settings.js';
import { defineTool, type Feature, textResult, toolError } from './feature.js';
import { createNoteStore } from './note-store.js';

type Answer = (handle: string) => CallToolResult;

const PLACEMENTS: Record<HandleSettings['placement'], Answer> = {
  structured: (handle) => ({ ...textResult('Saved.'), structuredContent: { note_id: handle } }),
  'json-text': (handle) => textResult(JSON.stringify({ saved: true, note_id: handle })),
  prose: (handle) => textResult(`Saved your note as ${handle}. Use that id to read it again.`),
};

const REFUSALS: Record<HandleSettings['refusal'], Answer> = {
  'tool-error': () => toolError('There is no such note.'),
  'rpc-error': () => {
    throw new ProtocolError(ERROR_CODE.invalidParams, 'There is no such note.');
  },
  plain: (handle) => textResult(`Note ${handle} not found.`),
};

/** State behind a handle: one tool hands it out, and two take it (State Handle Hijacking). */
export async function notes(settings: Settings): Promise<Feature> {
  const { placement, refusal, argument } = settings.handles;
  const store = await createNoteStore(settings);
  const refuse = REFUSALS[refusal];
  const text = z.string().max(10_000);
  const handleInput: Record<string, z.ZodString> = {
    [argument]: z.string().describe('The id that create_note returned.'),
  };
  return {
    tools: [
      defineTool({
        name: 'create_note',
        description: 'Saves a private note and returns its id.',
        scope: SCOPE.write,
        input: { text },
        run: async (args, { caller }) => PLACEMENTS[placement](await store.create(caller.user, args.text)),
      }),
      defineTool({
        name: 'read_note',
        description: 'Returns the text of a note.',
        annotations: { readOnlyHint: true },
        scope: SCOPE.read,
        input: handleInput,
        async run(args, { caller }) {
          const handle = String(args[argument]);
          const note = await store.get(caller.user, handle);
          return note === undefined ? refuse(handle) : textResult(note);
        },
      }),
      defineTool<typeof handleInput>({
        name: 'update_note',
        description: 'Replaces the text of a note.',
        scope: SCOPE.write,
        input: { ...handleInput, text },
        async run(args, { caller }) {
          const handle = String(args[argument]);
          const updated = await store.set(caller.user, handle, String(args.text));
          return updated ? textResult('Updated.') : refuse(handle);
        },
      }),
    ],
  };
}
