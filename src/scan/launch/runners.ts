import {
  atVersion,
  fromUrl,
  gem,
  image,
  jbangReference,
  matchSpec,
  type PackageUse,
  requirement,
} from './packages.js';
import { leadingOptions, programName, type Setting, type Word } from './word.js';

/** What a package runner or a container engine is told to do. */
export interface Run {
  /** The one that provides the program comes last. */
  packages: (PackageUse | undefined)[];
  /** The program that is run in the end, and its arguments. */
  rest: Word[];
  /** The options of `docker run`. */
  container?: Setting[];
}

const NPM_VALUE =
  /^(?:-[pcwC]|--(?:package|call|registry|cache|prefix|userconfig|node-options|workspace|loglevel|shell|dir|@[\w-]+:registry))$/;
const PYTHON_VALUE =
  /^(?:-[pwicfP]|--(?:from|spec|with(?:-requirements|-editable)?|python(?:-preference|-platform)?|(?:default-)?index|(?:extra-)?index-url|index-strategy|find-links|directory|project|package|extra|group|env-file|constraints?|overrides?|cache-dir|config-file|(?:refresh|reinstall|upgrade)-package|exclude-newer|prerelease|resolution|link-mode|keyring-provider|allow-insecure-host|color|pip-args))$/;
const PIP_VALUE = new RegExp(
  `${PYTHON_VALUE.source}|^(?:-[ret]|--(?:requirement|editable|target|trusted-host))$`,
);
const PIXI_VALUE =
  /^(?:-[swcp]|--(?:spec|with|channel|platform|auth-file|concurrent-\w+|pinning-strategy|pypi-keyring-provider|color))$/;
const JBANG_VALUE = /^(?:-[jmRC]|--(?:java|main|deps|repos|runtime-option|compile-option|config|catalog))$/;
/** Every other option of `docker run` takes a value. */
const CONTAINER_SWITCH =
  /^(?:-[itdqP]+|--(?:rm|init|interactive|tty|detach|quiet|privileged|read-only|publish-all|no-healthcheck|oom-kill-disable|sig-proxy|use-api-socket|disable-content-trust|replace))$/;
const ENGINE_VALUE = /^(?:-[Hcl]|--(?:host|context|config|log-level|connection|namespace))$/;

const named = (options: readonly Setting[], flag: RegExp): Setting[] =>
  options.filter(({ name }) => flag.test(name));

function npx(args: readonly Word[]): Run {
  const { options, rest } = leadingOptions(args, (flag) => NPM_VALUE.test(flag));
  // These run what is installed already.
  if (named(options, /^--(?:no|no-install|offline)$/).length > 0) return { packages: [], rest };
  const given = named(options, /^(?:-p|--package)$/);
  return {
    packages: (given.length > 0 ? given : rest.slice(0, 1)).map((spec) => atVersion('npm', spec)),
    rest,
  };
}

/** @param fetchesProgram Not so in `uv run`, whose program is a local one unless it is a URL. */
function uvx(args: readonly Word[], fetchesProgram = true): Run {
  const { options, rest } = leadingOptions(args, (flag) => PYTHON_VALUE.test(flag));
  const from = named(options, /^--(?:from|spec)$/);
  const main =
    from.length > 0 ? from : rest.slice(0, 1).filter(({ text }) => fetchesProgram || text.includes('://'));
  return { packages: [...named(options, /^(?:-w|--with)$/), ...main].map(requirement), rest };
}

function deno(args: readonly Word[]): Run {
  const { rest } = leadingOptions(args, (flag) => /^(?:-c|--config|--import-map|--cert)$/.test(flag));
  const specs = rest.slice(0, 1).filter(({ text }) => /^(?:npm|jsr|https?):/.test(text));
  const packages = specs.map((spec) =>
    spec.text.startsWith('jsr:')
      ? atVersion('jsr', { ...spec, text: spec.text.slice(4) })
      : atVersion('npm', spec),
  );
  return { packages, rest };
}

function goRun(args: readonly Word[]): Run {
  const { rest } = leadingOptions(args, (flag) => /^-(?:C|tags|ldflags|mod)$/.test(flag));
  // Without a version, go.mod decides.
  return {
    packages: rest.slice(0, 1).map((spec) => (spec.text.includes('@') ? atVersion('go', spec) : undefined)),
    rest,
  };
}

function dnx(args: readonly Word[]): Run {
  const { rest } = leadingOptions(args, (flag) => /^--(?:version|source|add-source|configfile)$/.test(flag));
  const version = args.find((_, index) => args[index - 1]?.text === '--version');
  const specs = rest
    .slice(0, 1)
    .map((spec) => (version ? { ...spec, text: `${spec.text}@${version.text}` } : spec));
  return { packages: specs.map((spec) => atVersion('nuget', spec)), rest };
}

function gemExec(args: readonly Word[]): Run {
  const { options, rest } = leadingOptions(args, (flag) =>
    /^(?:-[gv]|--(?:gem|version|platform))$/.test(flag),
  );
  const [program] = rest;
  const [name] = named(options, /^(?:-g|--gem)$/);
  const version = named(options, /^(?:-v|--version)$/)[0]?.text;
  const own = program && gem(program, version);
  return { packages: [own && name ? { ...own, name: name.text, path: name.path } : own], rest };
}

function pixiExec(args: readonly Word[]): Run {
  const { options, rest } = leadingOptions(args, (flag) => PIXI_VALUE.test(flag));
  const given = named(options, /^(?:-s|--spec)$/);
  const specs = [...named(options, /^(?:-w|--with)$/), ...(given.length > 0 ? given : rest.slice(0, 1))];
  return { packages: specs.map(matchSpec), rest };
}

function jbang(args: readonly Word[]): Run {
  const optionsOf = (words: readonly Word[]): ReturnType<typeof leadingOptions> =>
    leadingOptions(words, (flag) => JBANG_VALUE.test(flag));
  const first = optionsOf(args);
  // `run` is the default command.
  const { options, rest } = first.rest[0]?.text === 'run' ? optionsOf(first.rest.slice(1)) : first;
  const dependencies = named(options, /^--deps$/).flatMap(({ text, path }) =>
    text.split(',').map((part) => ({ text: part, path })),
  );
  return { packages: [...dependencies, ...rest.slice(0, 1)].map(jbangReference), rest };
}

/** An install at each start fetches as a runner does, and runs nothing itself. */
function installing(
  read: (spec: Word) => PackageUse | undefined,
  takesValue: RegExp,
): (args: readonly Word[]) => Run {
  return (args) => ({
    // A digit is left over from a redirection, such as `2>`.
    packages: args
      .filter(({ text }, index) => !/^-|^\d$/.test(text) && !takesValue.test(args[index - 1]?.text ?? ''))
      .map(read),
    rest: [],
  });
}

function nixRun(args: readonly Word[]): Run {
  const { rest } = leadingOptions(args, (flag) => flag.endsWith('experimental-features'));
  const flakes = rest.slice(0, 1).filter(({ text }) => /^(?:github|gitlab|git\+\w+|https?):/.test(text));
  return { packages: flakes.map(fromUrl), rest };
}

function containerRun(args: readonly Word[]): Run {
  // `-v/:/host` and `-itv /:/host` are `-v /:/host`.
  const spaced = args.map((word) => ({
    ...word,
    text: word.text.replace(/^-[itd]+(?=[vepuw])/, '-').replace(/^(-[vepuw])(?=[^=])/, '$1='),
  }));
  const { options, rest } = leadingOptions(spaced, (flag) => !CONTAINER_SWITCH.test(flag));
  const isLocal = options.some(({ name, text }) => name === '--pull' && text === 'never');
  const packages = rest.slice(0, 1).map(image);
  return {
    packages: packages.map((use) => ({ ...use, pinned: use.pinned || isLocal })),
    rest: args.slice(args.length - rest.length),
    container: options,
  };
}

/** The program and subcommands that start each kind of run. */
const RUNNERS: readonly (readonly [RegExp, (args: readonly Word[]) => Run])[] = [
  [/^(?:npx|pnpx|bunx|npm (?:exec|x)|bun x|(?:pnpm|yarn) dlx)$/, npx],
  [/^(?:uvx|uv tool run|pipx run)$/, uvx],
  [/^uv run$/, (args) => uvx(args, false)],
  [/^deno (?:run|x)$/, deno],
  [/^go run$/, goRun],
  [/^(?:dnx|dotnet dnx|dotnet tool exec)$/, dnx],
  [/^nix run$/, nixRun],
  [/^gem exec$/, gemExec],
  [/^pixi (?:exec|x)$/, pixiExec],
  [/^jbang$/, jbang],
  [
    /^(?:npm|pnpm|bun|yarn(?: global)?) (?:install|i|add)$/,
    installing((spec) => atVersion('npm', spec), NPM_VALUE),
  ],
  [/^(?:pip3?|pipx|uv (?:pip|tool)) install$/, installing(requirement, PIP_VALUE)],
  [/^(?:docker|podman|nerdctl|finch|container)(?: container)? run$/, containerRun],
];

/** Reads the command line of `npx`, `uvx`, `docker run` and their kin. */
export function readRun([program, ...args]: readonly Word[]): Run | undefined {
  let command = programName(program?.text ?? '');
  // `python -m pipx run x` is `pipx run x`.
  if (/^(?:python[\d.]*|py)$/.test(command) && args[0]?.text === '-m') return readRun(args.slice(1));
  let rest = args;
  const earlier: Word[] = [];
  const takesValue = (flag: string): boolean =>
    [NPM_VALUE, PYTHON_VALUE, ENGINE_VALUE].some((value) => value.test(flag));
  for (let depth = 0; depth < 3; depth++) {
    const runner = RUNNERS.find(([pattern]) => pattern.test(command));
    // Options may stand before the subcommand too: `pnpm --package=x dlx y`.
    if (runner) return runner[1]([...earlier, ...rest]);
    const { options, rest: operands } = leadingOptions(rest, takesValue);
    earlier.push(...options.map(({ name, text, path }) => ({ text: `${name}=${text}`, path })));
    command += ` ${operands[0]?.text}`;
    rest = operands.slice(1);
  }
  return undefined;
}
