import { secretIn } from '../../analysis/secrets/conceal.js';
import { isObject } from '../../base/json.js';
import { classifyHost } from '../../net/address.js';
import { COMMAND_KEYS } from '../config/entry.js';
import { isShell, shellInput } from '../launch/shell.js';
import { programName, type Word } from '../launch/word.js';
import { type Editing, type EntryEdit, localFields } from './entry-edit.js';
import { quoted, type Splice, Uneditable } from './source.js';

const listOf = (items: readonly string[]): string => `[${items.join(', ')}]`;
const SIGN_IN_KEYS = ['oauth', 'auth', 'headersHelper', 'requestOptions', 'authProviderType'];

function localSplices({ entry, node, source }: Editing, words: readonly string[]): Splice[] {
  const field = node.first(...COMMAND_KEYS);
  if (Array.isArray(field.value)) return [source.prepend(field.path, words.map(quoted))];
  // Zed's older form is `command: { path, args }`.
  const [program, args] = isObject(field.value)
    ? [field.at('path'), field.at('args')]
    : [field, node.at('args')];
  const written = String(program.value);
  if (entry.command[0]?.text !== written.trim()) {
    // The client splits a whole command line itself, so it stays one.
    const lead = words.map((word) => (/^[\w@+=:,./\\-]+$/.test(word) ? word : `"${word}"`));
    return [source.replace(program.path, source.like(program.path, [...lead, written].join(' ')))];
  }
  const [launcher = '', ...rest] = words.map(quoted);
  const items = [...rest, source.copy(program.path, written)];
  return [
    source.replace(program.path, launcher),
    args.exists ? source.prepend(args.path, items) : source.insertBefore(program.path, 'args', listOf(items)),
  ];
}

/** The headers become variables of the same names, so that their values stay where they are, and out of arguments. */
function installRemote(
  { entry, node, source }: Editing,
  url: Word,
  wrapper: readonly string[],
  isChosen: boolean,
): EntryEdit {
  const fields = localFields(entry);
  if (SIGN_IN_KEYS.some((key) => node.at(key).value) || entry.forwarded.length > 0)
    throw new Uneditable('the client signs in to it, which wrap cannot do in its place');
  if (secretIn(url))
    throw new Uneditable('its URL holds a secret, which other processes could read in arguments');
  const hasHeaders = entry.headers.length > 0;
  if (hasHeaders && node.at(fields.env).value !== undefined)
    throw new Uneditable(`it has both headers and \`${fields.env}\``);
  const isLocal = classifyHost(URL.parse(url.text)?.hostname ?? '') === 'loopback';
  if (!isChosen && !isLocal && !entry.headers.some(({ name }) => /auth|key|token/i.test(name)))
    throw new Uneditable('it may rely on the client to sign in; if it does not, name it with --server');

  const [type, headers] = [node.at('type'), node.first('headers', 'http_headers')];
  const key = String(url.path.at(-1));
  const words = [
    ...wrapper,
    ...entry.headers.flatMap(({ name }) => ['--env-header', name]),
    ...['--was', [key, type.value ?? '', hasHeaders ? headers.key : ''].join(','), '--'],
  ];
  const items = [...words.map(quoted), source.copy(url.path, url.text)];
  return {
    target: [...words, url.text],
    splices: [
      ...(fields.args ? [source.insertBefore(url.path, fields.args, listOf(items.slice(1)))] : []),
      source.rename(url.path, fields.command),
      source.replace(url.path, fields.args ? (items[0] ?? '') : listOf(items)),
      ...(type.exists ? [source.replace(type.path, source.like(type.path, fields.type))] : []),
      ...(hasHeaders ? [source.rename(headers.path, fields.env)] : []),
    ],
  };
}

/**
 * Makes an entry start its server through `wrap`.
 *
 * @param wrapper The command that starts `wrap`, with its options.
 * @param isChosen The user named this entry.
 * @throws Uneditable
 */
export function install(editing: Editing, wrapper: readonly string[], isChosen: boolean): EntryEdit {
  const { command, url, transport } = editing.entry;
  if (transport === 'unknown') throw new Uneditable('it does not say how to reach a server');
  if (url && transport !== 'stdio') {
    if (/^(?!https?:)\w+:\/\//i.test(url.text)) throw new Uneditable('wrap reaches only http and https URLs');
    return installRemote(editing, url, wrapper, isChosen);
  }
  if (!isShell(programName(command[0]?.text ?? '')) && shellInput(command))
    throw new Uneditable('its command needs a shell, and wrap runs none');
  const words = [...wrapper, '--'];
  return { splices: localSplices(editing, words), target: [...words, ...command.map(({ text }) => text)] };
}
