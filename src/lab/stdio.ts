import { finished } from 'node:stream/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Servers } from './servers.js';
import { type LabOptions, resolveSettings } from './settings.js';

/** Serves the lab's tools in both eras on this process's stdin and stdout, until stdin ends. */
export async function serveLabOverStdio(options: LabOptions = {}): Promise<void> {
  const servers = await Servers.start(resolveSettings(options));
  serveStdio(({ era }) => servers.create(era));
  await finished(process.stdin);
  await servers.close();
}
