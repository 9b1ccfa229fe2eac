import { z } from 'zod';
import { parseChecked } from '../analysis/checked-document.js';
import { API_KEY_ISSUER } from '../auth/principal.js';
import { BulwarkError } from '../base/errors.js';
import { readTextFile } from '../base/files.js';
import { ownerKey } from '../store/keys.js';
import { openConfiguredStore, upstreamName } from './config/resolve.js';
import type { Config } from './config/schema.js';
import { declaredKinds } from './controls/handles/kind.js';
import { LOCAL_USER } from './pipeline/caller.js';

const MAX_FILE_BYTES = 256 * 1024 * 1024;
const AT_ONCE = 1000;

// YAML reads 007 as 7 and rounds a long number, and either would name another handle or user.
const exact = z.string({ error: 'Write it in quotes' }).min(1);

export interface Imported {
  granted: number;
  /** The lines of handles that are another owner's already. */
  conflicts: number[];
}

/** Grants handles that the server gave out before the guard stood in front of it. It takes no grant away. */
export async function importHandles(config: Config, folder: string, file: string): Promise<Imported> {
  const { auth, upstream, handles } = config;
  if (config.store === 'memory')
    throw new BulwarkError('import-no-store', 'The memory store would forget the import.');
  const entry = z.strictObject({
    kind: z.enum(Object.keys(handles), { error: 'Name a kind that is declared under handles' }),
    handle: exact,
    subject: auth ? exact : exact.optional(),
    issuer: exact.default(auth?.issuer ?? API_KEY_ISSUER),
    claims: z.record(z.string(), z.unknown()).default({}),
  });
  const { value: entries, locate } = await parseChecked(
    file,
    await readTextFile(file, MAX_FILE_BYTES),
    z.array(entry),
  );
  const { store } = await openConfiguredStore(config.store, folder);
  try {
    const statePerUser = upstream.command !== undefined && upstream.state === 'process';
    const kinds = declaredKinds(config, store, { name: upstreamName(upstream), statePerUser });
    const conflicts: number[] = [];
    for (let start = 0; start < entries.length; start += AT_ONCE) {
      const claims = entries
        .slice(start, start + AT_ONCE)
        .map(({ kind, handle, subject = '', issuer, claims }) => {
          const holder = auth ? { owner: ownerKey(issuer, subject), issuer, claims } : LOCAL_USER;
          return kinds.find(({ name }) => name === kind)?.claim(handle, holder);
        });
      for (const [index, granted] of (await Promise.all(claims)).entries())
        if (!granted) conflicts.push(locate([start + index]).line);
    }
    return { granted: entries.length - conflicts.length, conflicts };
  } finally {
    await store.close();
  }
}
