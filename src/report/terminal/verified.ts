import type { Manifest } from '../bundle/manifest.js';
import { count, type Fact, serverTraits } from '../wording.js';
import { Screen, type TerminalOptions } from './screen.js';

function sourceFacts({ source }: Manifest, comparedWith: string | undefined): Fact[] {
  if (!source) return [];
  const parts = [
    count(source.files.length, 'file'),
    source.commit && `commit ${source.commit}${source.dirty ? ' with local changes' : ''}`,
    comparedWith === undefined ? 'not compared (add --source)' : `all the same in ${comparedWith}`,
  ];
  return [['Source', parts.filter(Boolean).join(', ')]];
}

/** @param given What the bundle was held against, beyond its own hashes. */
export function renderVerified(
  { manifest, digest }: { manifest: Manifest; digest: string },
  given: { digest?: string; source?: string },
  options: TerminalOptions,
): string {
  const { tool, command, startedAt, runtime, targets, files } = manifest;
  const screen = new Screen(options);
  screen.line(0, ['The bundle is intact:', 'green'], ` ${count(files.length, 'file')} match the manifest.`);
  screen.facts(2, [
    ['Run', `${tool.name} ${tool.version} ${command}, ${startedAt}`],
    ['Runtime', `Node ${runtime.node}, ${runtime.platform} ${runtime.arch}`],
    ...targets.map(
      (server): Fact => ['Target', `${server.name} (${serverTraits(server)}) ${server.target ?? ''}`],
    ),
    ...sourceFacts(manifest, given.source),
    ['Digest', digest],
  ]);
  if (!given.digest)
    screen.line(
      0,
      'Whoever can edit a bundle can rewrite its hashes. Add --digest with the value noted when it was saved.',
    );
  return screen.toString();
}
