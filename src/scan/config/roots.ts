import { posix } from 'node:path';
import { namedWords } from '../../analysis/named-words.js';
import { withDefaults } from '../../analysis/variables.js';
import type { Severity } from '../../findings/result.js';
import type { Setting, Word } from '../launch/word.js';
import { withSlashes } from './clients.js';
import type { ConfigEntry } from './model.js';

const PATH =
  /^(?:[/~]|\.\.?(?:\/|$)|[a-z]:(?:\/|$)|\$\{?(?:env:)?(?:HOME|USERPROFILE|userHome|workspaceFolder|PWD)\b|\{env:HOME\}|%USERPROFILE%)/i;
const HOME =
  /^(?:~|\$\{?(?:env:)?(?:HOME|USERPROFILE|userHome)\}?|\{env:HOME\}|%USERPROFILE%|\/root|\/(?:home|users)\/(?!(?:shared|public)(?:\/|$))[^/]+)(?=\/|$)/i;
/** Flags whose value is a path in a URL, or a place to work in or to find a file. */
const NO_ROOT_FLAG =
  /base|prefix|url|endpoint|route|(?:http|sse|mcp|message|mount)-?path|cwd|^--cd$|home|config|cert|key|log|cache|deny|exclude|block|ignore/i;
const ROOT_VARIABLE = /allow|(?:^|_)roots?(?:_|$)|workspace|(?:base|fs|files?|vault)_(?:dir|path)/i;

/** What a path opens, from the widest down. Paths start with `~` if they are in a home folder. */
const REACH: readonly (readonly [RegExp, Severity, string])[] = [
  [/^\/$/, 'high', 'the whole disk'],
  [
    /\/(?:docker|podman|containerd)\.sock$|^\/pipe\/docker_engine$/,
    'high',
    "the container engine's socket, and with it the whole machine",
  ],
  [/^\/(?:home|users)$/, 'high', 'every home folder'],
  [/^~$/, 'high', 'a whole home folder, with its keys and browser profiles'],
  [/^~\/\.(?:ssh|gnupg)$/, 'high', 'a folder of private keys'],
  [/^\/(?:etc|var|usr|proc|sys|dev|run|var\/run|mnt|volumes|windows)$/, 'medium', 'a system folder'],
  [
    /^~\/(?:\.config|\.local|library|appdata(?:\/roaming)?|library\/(?:application support|keychains))$/,
    'medium',
    "the settings and tokens of the user's other programs",
  ],
  // A server for that very service needs these.
  [/^~\/\.(?:aws|azure|kube|docker|config\/gcloud)$/, 'low', 'a folder of cloud credentials'],
];

/** Why a path is too wide to give to a server, if it is. The path may be of any system. */
export function reachOf(path: string): { severity: Severity; what: string } | undefined {
  const rooted = withSlashes(path).replace(/^(?:[a-z]:|\/mnt\/[a-z]|\/+c)(?=\/|$)/i, '/');
  // Any name will do for the home folder, so that `~/..` can be resolved.
  const absolute = posix.normalize(rooted.replace(/\/+/g, '/').replace(HOME, '/home/user'));
  const normal =
    absolute
      .replace(HOME, '~')
      .replace(/\/\*{0,2}$/, '')
      .toLowerCase() || '/';
  const [, severity, what] = REACH.find(([pattern]) => pattern.test(normal)) ?? [];
  return severity && what ? { severity, what } : undefined;
}

function mountSource({ name, text }: Setting): string | undefined {
  if (name === '--mount') return /(?:^|,)(?:source|src)=([^,]*)/.exec(text)?.[1];
  // Without a colon, `-v` makes an empty volume.
  return /^(?:-v|--volume)$/.test(name)
    ? /^((?:[a-z]:(?=[\\/]))?(?:\{[^{}]*\}|[^:{])+):/i.exec(text)?.[1]
    : undefined;
}

/** The places on this machine that an entry gives to its server: mounts, arguments and lists in variables. */
export function rootsOf({ launch, env }: ConfigEntry): Word[] {
  const mounts = launch.containerOptions.map((option) => ({
    text: mountSource(option) ?? '',
    path: option.path,
  }));
  const args = launch.programs
    .filter(({ name }) => !/^(?:cd|pushd|source|\.|export|set|cat|wsl|env|sudo)$/.test(name))
    .flatMap((program) => namedWords(program.args))
    .filter(
      ({ name, text }) =>
        !NO_ROOT_FLAG.test(name) && !/^\/[a-z]$|\.(?:[cm]?[jt]s|py|jar|dll|rb|sh)$/i.test(text),
    );
  // Inside a container, a variable names the container's own folders.
  const isContained = launch.packages.some(({ ecosystem }) => ecosystem === 'oci');
  const variables = env.filter(
    ({ name }) => !isContained && ROOT_VARIABLE.test(name) && !/url|ROOT_PATH$/i.test(name),
  );
  const lists = [...args, ...variables].flatMap(({ text, path }) =>
    withDefaults(text)
      .split(/[,;]|(?<=[^:]{2}):(?=\/[^/]|~)/)
      .map((part) => ({ text: part.trim(), path })),
  );
  return [...mounts, ...lists].filter(({ text }) => PATH.test(withSlashes(text)));
}
