import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from '../../base/files.js';
import { listen } from '../../net/listen.js';
import type { FeatureLog, Scene } from '../facts.js';
import { type Login, startLogin } from '../login/server.js';
import { emptyResponse } from '../probe/http.js';
import { type Probe, startProbe } from '../probe/start.js';
import { newFeatureLog } from '../probe/tools.js';

/** Every server of one audit. */
export interface Stage {
  /** Private, and removed at the end. */
  folder: string;
  log: FeatureLog;
  probes: [Probe, Probe];
  /** In the order of the scenes that were asked for. */
  logins: Login[];
}

export async function withStage<T>(scenes: readonly Scene[], use: (stage: Stage) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'bulwark-')).catch((cause: unknown) => {
    throw fileError('file-unwritable', `Cannot make a folder in ${tmpdir()}`, cause);
  });
  const started: { close(): Promise<void> }[] = [];
  const keep = <Part extends (typeof started)[number]>(part: Part): Part => {
    started.push(part);
    return part;
  };
  try {
    const log = newFeatureLog();
    const probes: Stage['probes'] = [
      keep(await startProbe('bulwark_a', log, folder)),
      keep(await startProbe('bulwark_b', log, folder)),
    ];
    // The foreign resource and issuer are ours too, so a client that asks them stays on this machine.
    const foreign = keep(await listen({}));
    foreign.serve(async () => emptyResponse(404));
    const logins: Login[] = [];
    const tokenPrefix = randomUUID();
    for (const scene of scenes) logins.push(keep(await startLogin(scene, foreign.origin, tokenPrefix)));
    return await use({ folder, log, probes, logins });
  } finally {
    await Promise.all(started.map((part) => part.close()));
    await rm(folder, { recursive: true, force: true });
  }
}
