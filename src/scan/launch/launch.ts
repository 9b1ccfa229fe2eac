import type { PackageUse } from './packages.js';
import { readRun } from './runners.js';
import { commandsIn, inlineCode, isShell, shellInput } from './shell.js';
import { programName, type Setting, type Word } from './word.js';

export interface Script extends Word {
  /** A shell's script, or code in the language of an interpreter, perhaps in Base64. */
  kind: 'shell' | 'code' | 'encoded';
  /** One command's output is another's input. */
  pipes?: boolean;
}

/** What a command line does, seen through shells, wrappers, package runners and containers. */
export interface Launch {
  /** Outermost first. */
  packages: PackageUse[];
  /** Each program that runs on the host, with the arguments that are its own. */
  programs: { name: string; word: Word; args: Word[] }[];
  /** The options of each `docker run`. */
  containerOptions: Setting[];
  scripts: Script[];
  /** The remote server behind a bridge such as `mcp-remote`. */
  bridge?: Word;
}

const MAX_LAYERS = 16;
/** Programs and packages whose arguments hold the real command, with no `--` before it. */
const WRAPPER =
  /^(?:env|exec|command|call|start|nohup|nice|time|timeout|stdbuf|caffeinate|arch|xvfb-run|corepack|sudo|doas|wsl|ssh|nvm|fnm|volta|asdf|direnv|conda|flatpak-spawn|firejail|dotenv(?:-cli)?|cross-env|envmcp|mcp-proxy|inspector)$/;
const BRIDGE = /^(?:supergateway|fastmcp|mcp-bulwark)$|mcp-?(?:remote|proxy|bridge)/;
/** Whatever program has one of these among its operands runs it. */
const PACKAGE_RUNNER = /^(?:p?npx|bunx|uvx)$/;
/** These run their command on another machine, or in a container. */
const ELSEWHERE = /^(?:ssh|docker|podman|kubectl)$/;
const INNER_PROGRAM =
  /^(?:p?npx|npm|pnpm|yarn|bunx?|uvx?|pipx|deno|dnx|gem|pixi|jbang|docker|podman|nerdctl|sudo|node|python[\d.]*|mcp-remote)$/;

/** The program that a package spec or an image provides: `@scope/tool@1.2.3` gives `tool`. */
function providedName(spec: string): string {
  return programName(spec.replace(/(?<=.)(?:@|==)[^/]*$/, '')).replace(/:.*/, '');
}

/** Where a wrapper's own arguments end and another command begins. */
function innerStart(name: string, args: readonly Word[]): number {
  const isWrapper = WRAPPER.test(name);
  return args.findIndex(({ text }, index) => {
    const inner = programName(text);
    if (args[index - 1]?.text === '--' && name === 'mcp-bulwark')
      return !/^(?:-|(?:\$\{\w+:-)?https?:)/i.test(text);
    if (name === 'node' && index === 0 && /np[mx]-cli\.js$/.test(text)) return true;
    if (PACKAGE_RUNNER.test(text) && !/^--./.test(args[index - 1]?.text ?? '') && args[index + 1])
      return true;
    return (isWrapper || args[index - 1]?.text === '--') && (INNER_PROGRAM.test(inner) || isShell(inner));
  });
}

function readScript(launch: Launch, script: Word, layer: number, onHost: boolean): void {
  const commands = commandsIn(script);
  // A pipe that only works out a value, as in `KEY=$(cat key | tr -d x)`, never touches the server's messages.
  const outer = commandsIn({ ...script, text: script.text.replace(/\$\([^()]*\)|`[^`]*`/g, 'value') });
  launch.scripts.push({ ...script, kind: 'shell', pipes: outer.some(({ after }) => after === '|') });
  for (const { words } of commands) {
    const start = words.findIndex(({ text }) => !/^\w+=/.test(text));
    if (start >= 0) readCommand(launch, words.slice(start), layer + 1, onHost);
  }
}

function readCommand(launch: Launch, words: readonly Word[], layer: number, onHost: boolean): void {
  if (layer > MAX_LAYERS) throw new RangeError(`the command has more than ${MAX_LAYERS} layers`);
  const [word, ...args] = words;
  if (!word) return;
  const code = inlineCode(words);
  if (code) launch.scripts.push({ ...code, kind: code.encoded ? 'encoded' : 'code' });

  const input = shellInput(words);
  if (input) {
    if (Array.isArray(input)) readCommand(launch, input, layer + 1, onHost);
    else readScript(launch, input, layer, onHost);
    return;
  }

  const run = readRun(words);
  if (run) {
    launch.packages.push(...run.packages.filter((use) => use !== undefined));
    launch.containerOptions.push(...(run.container ?? []));
    const [first, ...rest] = run.rest;
    const provided = first && { ...first, text: providedName(first.text) };
    // An image's arguments may be a whole command, as in `docker run node:22 npx server`.
    const isCommand = run.container && innerStart('env', rest) === 0;
    if (provided)
      readCommand(launch, isCommand ? rest : [provided, ...rest], layer + 1, onHost && !run.container);
    return;
  }

  // `wrap --install` names its own copy by path: `node …/cli/main.js wrap`.
  const isOwn = args[1]?.text === 'wrap' && /[\\/]cli[\\/]main\.js$/.test(args[0]?.text ?? '');
  const name = isOwn ? 'mcp-bulwark' : programName(word.text);
  const start = innerStart(name, args);
  const own = start < 0 ? args : args.slice(0, start);
  if (onHost) launch.programs.push({ name, word, args: own });
  if (BRIDGE.test(name) || (name === 'node' && /[\\/]mcp-remote[\\/]/.test(own[0]?.text ?? ''))) {
    launch.bridge ??= own
      .map((arg) => ({ ...arg, text: arg.text.replace(/^--[\w-]+=/, '') }))
      .find(({ text }) => /^(?:\$\{\w+:-)?https?:\/\//i.test(text));
    const line = own.find((_, index) => own[index - 1]?.text === '--stdio');
    if (line) readScript(launch, line, layer, onHost);
  }
  if (start >= 0) readCommand(launch, args.slice(start), layer + 1, onHost && !ELSEWHERE.test(name));
}

/**
 * Reads a command line, and runs none of it.
 *
 * @param helpers Further shell commands that the client runs for this server.
 * @throws If a script's syntax is broken, or it is nested too deeply.
 */
export function readLaunch(command: readonly Word[], helpers: readonly Word[] = []): Launch {
  const launch: Launch = { packages: [], programs: [], containerOptions: [], scripts: [] };
  for (const helper of helpers) readScript(launch, helper, 0, true);
  readCommand(launch, command, 0, true);
  return launch;
}
