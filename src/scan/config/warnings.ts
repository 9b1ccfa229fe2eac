import { referencesIn } from '../../analysis/variables.js';
import type { Note } from '../../findings/report.js';
import { CLIENTS } from './clients.js';
import type { ConfigEntry, ConfigFile } from './model.js';

function syntaxNotes({ client, document }: ConfigFile): Note[] {
  const { title, strictJson } = CLIENTS[client];
  return (['comment', 'trailing-comma'] as const).flatMap((kind) => {
    const location = strictJson && document.quirks.get(kind);
    return location ? { message: `${title} refuses a file with a ${kind.replace('-', ' ')}.`, location } : [];
  });
}

function keyNotes({ client, entries }: ConfigFile): Note[] {
  const { title, keys = ['mcpServers'] } = CLIENTS[client];
  const stray = entries.find(
    ({ path: [key], project }) => !project && !keys.includes(String(key)) && !String(key).includes('.'),
  );
  // Claude Code takes servers at the top of a plugin's file.
  if (client === 'claude-code' && stray?.path.length === 1) return [];
  if (!stray || client === 'unknown') return [];
  const message = `${title} looks for servers under \`${keys[0]}\`, so it will not load these.`;
  return [{ message, location: stray.locate(stray.path.slice(0, 1), 'key') }];
}

function entryNotes({ name, client, command, launch, url, env, headers, locate }: ConfigEntry): Note[] {
  const { title, variables } = CLIENTS[client];
  // A shell expands references by itself, and so does mcp-remote.
  const args = launch.scripts.length > 0 || launch.bridge ? [] : command;
  const notes = [...args, ...env, ...headers, ...(url ? [url] : [])].flatMap(({ text, path }) => {
    // `$WORD` in the middle of a value is more likely part of a password.
    const foreign = referencesIn(text).find(
      (reference) =>
        variables?.includes(reference.form) === false &&
        (reference.form !== 'bare' || text.replace(/^Bearer /, '') === `$${reference.name}`),
    );
    const message = `${title} does not expand this form of reference, so server "${name}" gets it as literal text.`;
    return foreign ? { message, location: locate(path) } : [];
  });
  const ignored = client === 'codex' && headers.find(({ path }) => path.at(-2) === 'headers');
  if (ignored)
    notes.push({
      message: 'Codex ignores `headers`, and reads `http_headers`.',
      location: locate(ignored.path, 'key'),
    });
  return notes;
}

/** Where the client would read a config otherwise than `scan` does, or not at all. */
export function configWarnings(config: ConfigFile, hasByteOrderMark: boolean): Note[] {
  const location = { file: config.file, line: 1, column: 1 };
  const refusesMark = hasByteOrderMark && config.client === 'claude-desktop';
  return [
    ...(refusesMark
      ? [{ message: 'Claude Desktop refuses a file that starts with a byte order mark (BOM).', location }]
      : []),
    ...syntaxNotes(config),
    ...keyNotes(config),
    ...config.entries.flatMap(entryNotes),
  ];
}
