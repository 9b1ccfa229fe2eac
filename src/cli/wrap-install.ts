import { concealCommand } from '../analysis/secrets/conceal.js';
import { BulwarkError } from '../base/errors.js';
import { readTextFile } from '../base/files.js';
import { builtScript } from '../base/product.js';
import { EXIT } from '../findings/report.js';
import { absolutePath } from '../pins/paths.js';
import { Screen } from '../report/terminal/screen.js';
import type { ConfigEntry, ConfigFile } from '../scan/config/model.js';
import { pinNamesOf, wrappingOf } from '../scan/config/wrapped.js';
import { readConfigured } from '../scan/configured.js';
import { type ConfigEdit, editConfig, targetOf } from '../scan/edit/edit-config.js';
import type { Editing, EntryEdit } from '../scan/edit/entry-edit.js';
import { install } from '../scan/edit/install.js';
import { saveConfig } from '../scan/edit/save.js';
import { Uneditable } from '../scan/edit/source.js';
import { uninstall } from '../scan/edit/uninstall.js';
import { splitCommand } from '../scan/launch/shell.js';
import { MAX_INPUT_BYTES } from '../scan/read-document.js';
import { askYes } from './ask.js';
import { say } from './say.js';
import { terminalOptions } from './terminal.js';
import type { InstallFlags } from './wrap.js';
import { accessProblem } from './wrap-access.js';

/** Desktop clients do not have the shell's PATH, so the default is two full paths. */
function launcherOf(line: string | undefined): string[] {
  if (line === undefined) {
    const main = builtScript('cli/main.js');
    if (!/[\\/]_npx[\\/]/.test(main)) return [process.execPath, main];
    throw new BulwarkError(
      'bad-option',
      "This copy lies in npx's cache, where a client may not find it again.",
      {
        nextStep: 'Install mcp-bulwark, or say with --launcher how the client can start it.',
      },
    );
  }
  const words = splitCommand({ text: line, path: [] });
  if (wrappingOf({ command: [...words, ...['wrap', '--', 'server'].map((text) => ({ text, path: [] }))] }))
    return words.map(({ text }) => text);
  throw new BulwarkError(
    'bad-option',
    '--launcher has to end in mcp-bulwark, or --uninstall would not know it again.',
  );
}

function policyWords({
  lock,
  redact,
  root = [],
  deny = [],
  allowPoisoned = [],
  prefix,
  ca,
}: InstallFlags): string[] {
  const repeated = (flag: string, values: string[]): string[] => values.flatMap((value) => [flag, value]);
  return [
    ...(lock ? ['--lock', absolutePath(lock)] : []),
    ...(ca ? ['--ca', absolutePath(ca)] : []),
    ...(prefix ? ['--prefix', prefix] : []),
    ...(redact ? ['--redact'] : []),
    ...repeated('--root', root.map(absolutePath)),
    ...repeated('--deny', deny),
    ...repeated('--allow-poisoned', allowPoisoned),
  ];
}

function editor(
  entries: readonly ConfigEntry[],
  flags: InstallFlags,
): (editing: Editing, config: ConfigFile) => Promise<EntryEdit | undefined> {
  const names = pinNamesOf(entries);
  const launcher = flags.install ? launcherOf(flags.launcher) : [];
  return async (editing, config) => {
    const { entry } = editing;
    if (flags.server && !flags.server.includes(entry.name)) return undefined;
    const wrapping = wrappingOf(entry);
    if (flags.uninstall) return wrapping && uninstall(editing, wrapping);
    const wrapper = [...launcher, 'wrap', '--name', names.get(entry) ?? entry.name, ...policyWords(flags)];
    if (wrapping) return undefined;
    const edit = install(editing, wrapper);
    const problem = await accessProblem(entry, config.entries, flags);
    if (problem) throw new Uneditable(problem);
    return edit;
  };
}

/** Shows commands and not the file's lines, which may hold secrets. */
function preview(file: string, { edited, left }: ConfigEdit): void {
  const screen = new Screen(terminalOptions());
  const shown = (words: readonly string[]): string => concealCommand(words.map((text) => ({ text })));
  screen.heading(file);
  for (const [entry, { target }] of edited) {
    screen.line(2, `${entry.name} (line ${entry.locate(entry.path, 'key').line})`);
    screen.hanging(4, ['- ', 'red'], shown(targetOf(entry)));
    screen.hanging(4, ['+ ', 'green'], shown(target));
  }
  for (const [{ name }, reason] of left) screen.line(2, [`${name} is left as it is: ${reason}.`, 'yellow']);
  process.stdout.write(screen.toString());
}

/** Puts `wrap` into client configs, or takes it out. */
export async function editConfigs(paths: string[], flags: InstallFlags): Promise<void> {
  const { configs, entries, problems } = await readConfigured(paths, flags.server);
  const edit = editor(entries, flags);
  for (const { message } of problems) say(message);
  let [isPartial, isDeclined, isNeeded] = [problems.length > 0, false, false];
  for (const config of configs) {
    const { file } = config;
    const text = await readTextFile(file, MAX_INPUT_BYTES);
    const result = await editConfig(config, text, (editing) => edit(editing, config));
    if (result.edited.size + result.left.size === 0) continue;
    preview(file, result);
    isNeeded = true;
    isPartial ||= [...result.left.keys()].some(({ transport }) => transport !== 'unknown');
    if (result.edited.size === 0) continue;
    if (flags.yes || (process.stdin.isTTY && (await askYes(`Write ${file}?`))))
      say(`Written; restart the client. The earlier file is ${await saveConfig(file, text, result.text)}`);
    else isDeclined = true;
  }
  if (!isNeeded) say(flags.install ? 'Every server is wrapped already.' : 'No server is wrapped.');
  if (isDeclined && !process.stdin.isTTY) say('Nothing was written. Add --yes to write it.');
  process.exitCode = isDeclined ? EXIT.failed : isPartial ? EXIT.incomplete : EXIT.clean;
}
