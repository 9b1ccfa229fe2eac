import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import type { Call } from '../flow/frame.js';
import { type Origin, outlineOf, type Value } from '../flow/value.js';
import type { Language } from '../syntax/languages.js';
import type { Node } from '../syntax/node.js';
import { type Finding, judgeHandlers } from './findings.js';
import { uncheckedIn } from './injection.js';

/** Calls that read, write, list or remove. Asking whether a file exists, or making a folder, is left out. */
const OPENS: Record<Language, RegExp> = {
  javascript:
    /^(fs|fs-extra)([./]promises)?\.((read|write|append|output|copy)(File|Json)|create(Read|Write)Stream|readdir|open|unlink|rm|rmdir|remove|rename|cp|copy|move)(Sync)?$|^Bun\.(file|write)$/,
  python:
    /^((io\.|codecs\.|aiofiles\.)?open|os\.(remove|unlink|rmdir|rename|listdir|scandir|walk)|shutil\.(copy\w*|move|rmtree)|pandas\.read_(csv|excel)|openpyxl\.load_workbook)$/,
  go: /^(os|io\/ioutil)\.(ReadFile|WriteFile|ReadDir|Open|OpenFile|Create|Remove|RemoveAll|Rename)$/,
  ruby: /^((File|IO)\.((bin)?(read|write)|readlines|foreach|open|delete|unlink|rename)|Dir\.(entries|children|glob)|FileUtils\.(rm\w*|cp\w*|mv))$/,
  csharp:
    /^(System\.IO\.)?(File\.((Read|Write|Append|Open|Create)\w*|Delete|Copy|Move)|Directory\.((Get|Enumerate)(Files|Directories|FileSystemEntries)|Delete|Move)|FileStream|Stream(Reader|Writer))$/,
};
/** The methods of Python's `Path` and of Ruby's `Pathname`. */
const PATH_METHODS = /^((read|write)_(text|bytes)|unlink|iterdir|rmtree|binread)$/;
const TWO_PATHS = /^(rename|copy|cp|mv|move)/i;

function pathsOf({ file, callee, method, receiver, args }: Call): readonly Value[] {
  if (OPENS[file.language].test(callee)) return args.slice(0, TWO_PATHS.test(method) ? 2 : 1);
  const isPath = PATH_METHODS.test(method) || (method === 'open' && file.language === 'python');
  const isPathname = file.language === 'ruby' && /^(read|write)$/.test(method) && !callee.startsWith('URI');
  return isPath || isPathname ? [receiver] : [];
}

function findingOf(step: Call, { pieces }: Value, argument: Origin): Finding {
  const about = argument.label;
  const subject = `The argument \`${about}\``;
  const loose = argument.passed?.find((test) => test.loosePrefix)?.loosePrefix;
  if (loose) {
    const message = `${subject} is compared with a folder's name but not its separator, so a sibling such as \`data-private\` passes for \`data\`.`;
    return { step, at: loose, about, message };
  }
  const at = pieces.indexOf(argument);
  if (!/^(\.\/)?$/.test(outlineOf(pieces.slice(0, at))))
    return {
      step,
      about,
      message: `${subject} is built into a path unchecked, so \`..\` leads out of its folder.`,
    };
  const isFolder =
    outlineOf(pieces.slice(at + 1)).startsWith('/') &&
    pieces.findLast((piece) => typeof piece !== 'string' && piece.kind === 'argument') === argument;
  return isFolder
    ? {
        step,
        about,
        severity: 'low',
        message: `${subject} chooses the folder in which the tool works, and nothing confines it.`,
      }
    : {
        step,
        about,
        severity: 'medium',
        message: `${subject} is used as a path, and nothing confines it to a folder.`,
      };
}

export const sourcePath: Check<CodeFacts> = {
  id: 'source-path',
  family: 'source',
  title: 'A tool argument chooses any file',
  severity: 'high',
  basis: 'must',
  spec: 'https://modelcontextprotocol.io/specification/2025-11-25/server/tools#security-considerations',
  cwe: [22, 73],
  advisories: ['CVE-2025-53110'],
  risk: "A caller reads, overwrites or removes files outside the folder that the tool was meant for, such as the user's keys.",
  method:
    'Follows each text argument to a call that opens, lists or removes a file. A path that is joined to a folder, or compared with its name without the separator, is `high`. A tool that takes any path and has no folder to stay in is `medium`, or `low` if the caller chooses only the folder. Symlinks are not seen: `input-path` tests for them.',
  fix: 'Resolve the path, symlinks included, and refuse it unless it is the root or starts with the root and a separator.',
  judge(facts) {
    // One check where a tool takes the argument covers every file that it then opens.
    const reported = new Map<Node, Set<string>>();
    const findings = facts.flow.calls.flatMap((step) =>
      pathsOf(step).flatMap((path) => {
        const [argument] = uncheckedIn(facts, step, path, 'path');
        const known = reported.get(step.via) ?? new Set();
        if (!argument || known.has(argument.label)) return [];
        if (step.via !== step.run.entry.node) reported.set(step.via, known.add(argument.label));
        return { ...findingOf(step, path, argument), once: 'function' as const };
      }),
    );
    return judgeHandlers(facts, findings, 'No argument was seen to reach a file unchecked.');
  },
};
