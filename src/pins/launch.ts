import { concealWords } from '../analysis/secrets/conceal.js';
import { inOrder, type PinnedLaunch } from './pin.js';

type Given = { [Key in keyof PinnedLaunch]: Readonly<PinnedLaunch[Key]> };

function names(all: readonly string[]): string[] | undefined {
  return all.length > 0 ? [...new Set(all)].sort(inOrder) : undefined;
}

/** Launch settings as the lock holds them, without secret values. Names that are not given stay unsaid. */
export function launchOf({ command, url, env, headers }: Given): PinnedLaunch {
  return {
    command: command && concealWords(command),
    url: url && concealWords([url])[0],
    ...(env && { env: names(env) }),
    ...(headers && { headers: names(headers.map((name) => name.toLowerCase())) }),
  };
}

export function launchOfTarget(target: string | URL | { command: readonly string[] }): PinnedLaunch {
  return launchOf(
    typeof target === 'object' && 'command' in target ? { command: target.command } : { url: String(target) },
  );
}
