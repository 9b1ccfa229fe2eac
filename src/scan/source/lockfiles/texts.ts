import type { Entry } from './dependency.js';

/**
 * Readers of the lock files that go by lines. Those in YAML and TOML are among them: programs write
 * them in one layout, and a full parse of a large one takes longer than the scan of its project.
 */
export type TextReader = (text: string) => Entry<number>[];

function matches(text: string, pattern: RegExp): Entry<number>[] {
  return Array.from(text.matchAll(pattern), ({ groups, index, 0: whole }) => ({
    name: groups?.name ?? '',
    version: groups?.version ?? '',
    at: index + whole.search(/\S/),
  }));
}

/** Yarn 1 has `version "1.2.3"` and later ones `version: 1.2.3`. An alias is `other@npm:name@range`. */
export const readYarnLock: TextReader = (text) =>
  matches(
    text,
    /^"?(?:@?[^@\s"]+@npm:(?=@?[^@\s",]+@))?(?<name>@?[^@\s"]+)@(?!workspace:).*\r?\n[ \t]+version:? "?(?<version>[^\s"]+)/gm,
  );

/** The keys of `packages`: `name@1.2.3`, `/name@1.2.3(peer@4)`, or `/name/1.2.3_peer@4` before version 6. */
export const readPnpmLock: TextReader = (text) =>
  matches(
    text,
    /^(?: {2}| {4}|\t)['"]?\/?(?<name>(?:@[\w.-]+\/)?[\w.-]+)[@/](?<version>\d[^(_'":\s]*)\S*:(?: \{\})?[ \t]*$/gm,
  );

/** uv, Poetry and PDM have `[[package]]`, and pylock.toml (PEP 751) has `[[packages]]`. */
export const readPythonLock: TextReader = (text) =>
  matches(
    text,
    /^[ \t]*name *= *["'](?<name>[\w.-]+)["']\s+version *= *["'](?<version>[^"'\s]+)(?!\S*\s+source = \{ editable)/gm,
  );

export const readRequirements: TextReader = (text) =>
  matches(
    text,
    /^[ \t]*(?<name>\w[\w.-]*)(?:[ \t]*\[[^\]\n]*\])?[ \t]*(?:===?[ \t]*(?<version>[^\s;,#\\]+))?/gm,
  );

/** A `replace` decides which release is built. One that names a folder or a fork leaves none to judge. */
export const readGoMod: TextReader = (text) => {
  const built = text.replace(/^exclude\s*\([^)]*\)/gm, (excluded) => excluded.replace(/[^\r\n]/g, ' '));
  const required = matches(built, /^(?:require)?[ \t]*"?(?<name>[\w./-]+)"?[ \t]+(?<version>v\S+)(?!.*=>)/gm);
  const replaced = matches(
    built,
    /^(?:replace)?[ \t]*(?<name>[\w./-]+)[ \t][^=\n]*=>[ \t]*(?:\k<name>[ \t]+(?<version>v\S+))?/gm,
  );
  return [...new Map([...required, ...replaced].map((entry) => [entry.name, entry])).values()];
};

/** Releases are indented by four spaces, and their own requirements by six. */
export const readGemfileLock: TextReader = (text) =>
  matches(text, /^ {4}(?<name>[\w.-]+) \((?<version>[^)\s-]+)/gm);

/** NuGet takes the lowest release that fits, so a plain `Version` is as good as a lock. */
export const readMsbuild: TextReader = (text) => {
  const xml = text.replace(/<!--[\s\S]*?(-->|$)/g, (comment) => ' '.repeat(comment.length));
  const properties = new Map(
    Array.from(xml.matchAll(/<(\w+)>([^<]*)<\/\1>/g), ([, name, value]) => [name, value]),
  );
  const items = xml.matchAll(/<Package(?:Reference|Version)\s([^<>]*)>(?:\s*<Version>([^<]*))?/g);
  return Array.from(items).flatMap(({ 1: attributes = '', 2: inner, index }) => {
    const name = /\b(?:Include|Update)\s*=\s*["']([^"']+)/i.exec(attributes)?.[1];
    const written = /\bVersion(?:Override)?\s*=\s*["']([^"']+)/i.exec(attributes)?.[1] ?? inner;
    // Without a version here, Directory.Packages.props has it.
    if (!name || !written) return [];
    const version = written.replace(/\$\((\w+)\)/, (whole, property) => properties.get(property) ?? whole);
    return { name, version: version.trim().replace(/^\[([^,\]]+)(,.*|\])$/, '$1'), at: index };
  });
};
