import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import type { Call } from '../flow/frame.js';
import { concat, literalOf, outlineOf, type Value } from '../flow/value.js';
import type { Language } from '../syntax/languages.js';
import { type Finding, judgeHandlers } from './findings.js';
import { isWhole, uncheckedIn } from './injection.js';

/** `line`: it always gives its first argument to a shell. `words`: it starts a program. */
const STARTS: Record<Language, { line?: RegExp; words: RegExp }> = {
  javascript: {
    line: /(^child_process(\.promises)?|^shelljs)\.exec(Sync)?$/,
    words: /^child_process\.(spawn|execFile)(Sync)?$|^execa(\.execa\w*)?$|^(Bun\.spawn(Sync)?|cross-spawn)$/,
  },
  python: {
    line: /^(os\.(system|popen)|subprocess\.get(status)?output|asyncio\.(subprocess\.)?create_subprocess_shell)$/,
    words: /^(subprocess\.(run|call|check_call|check_output|Popen)|asyncio\.create_subprocess_exec)$/,
  },
  go: { words: /^os\/exec\.Command(Context)?$/ },
  ruby: { words: /^((Kernel\.|Process\.|PTY\.)?(system|exec|spawn)|IO\.popen|Open3\.(capture|popen)\w+)$/ },
  csharp: { words: /(^|\.)Process(\(\))?\.Start$/ },
};

const SHELL = /(^|[/\\])((ba|z|da|k)?sh|cmd|powershell|pwsh)(\.exe)?\0?$/i;
const COMMAND_FLAG = /^(-l?c|\/[ck]|-command)$/i;

/** The program and its arguments. C# has them in a `ProcessStartInfo`. */
function wordsOf({ args, options, receiver, method }: Call): Value[] {
  const info = receiver.fields?.get('StartInfo') ?? args[0];
  const fields = new Map([...(info?.fields ?? []), ...options]);
  const named = ['FileName', 'Arguments', 'ArgumentList'].flatMap((name) => fields.get(name) ?? []);
  const given = method === 'CommandContext' ? args.slice(1) : info && args.length === 0 ? [info] : args;
  return [
    ...given.flatMap((arg) => arg.items ?? (arg.fields || arg.closure ? [] : arg)),
    ...named.flatMap((field) => field.items ?? field),
  ];
}

/** The text that a shell will read, or a program that the caller may name. */
function commandOf(call: Call): Value | undefined {
  const { line, words: starts } = STARTS[call.file.language];
  if (line?.test(call.callee)) return call.args[0];
  if (!starts.test(call.callee)) return undefined;
  const words = wordsOf(call);
  const [program, ...rest] = words;
  if (!program) return undefined;
  if (/^(true|True|.*sh)$/.test(literalOf(call.options.get('shell')) ?? ''))
    return call.file.language === 'python' ? program : concat(words, ' ');
  // Ruby gives a single string to a shell.
  if (call.file.language === 'ruby' && words.length === 1 && !call.args[0]?.items) return program;
  if (!SHELL.test(outlineOf(program.pieces))) return isWhole(program) ? program : undefined;
  const flag = rest.findIndex((word) =>
    outlineOf(word.pieces)
      .split(' ')
      .some((part) => COMMAND_FLAG.test(part)),
  );
  return flag < 0 ? undefined : rest[literalOf(rest[flag]) === undefined ? flag : flag + 1];
}

export const sourceShell: Check<CodeFacts> = {
  id: 'source-shell',
  family: 'source',
  title: 'A tool argument reaches a shell',
  severity: 'critical',
  basis: 'must',
  spec: 'https://modelcontextprotocol.io/specification/2025-11-25/server/tools#security-considerations',
  cwe: [78],
  advisories: ['CVE-2025-53355', 'CVE-2025-53967'],
  risk: "Whoever can steer the model, with a web page or an issue that it reads, runs commands as the server's user.",
  method:
    'Follows each text argument to a call that starts a shell. A tool that runs a whole command of its caller is `high`, since that is its purpose. An argument that a program takes as a flag is not seen: `input-shell` tests for it.',
  fix: 'Start the program with a list of arguments and no shell, put `--` before the values, and hold each value to a pattern or a list.',
  judge(facts) {
    const findings = facts.flow.calls.flatMap((step): Finding[] => {
      const command = commandOf(step);
      const [argument] = uncheckedIn(facts, step, command, 'shell');
      if (!command || !argument) return [];
      const about = argument.label;
      return isWhole(command)
        ? [
            {
              step,
              about,
              severity: 'high',
              message: `The argument \`${about}\` is run as a command, unchecked.`,
            },
          ]
        : [{ step, about, message: `The argument \`${about}\` is built into a shell command, unchecked.` }];
    });
    return judgeHandlers(facts, findings, 'No argument was seen to reach a shell unchecked.');
  },
};
