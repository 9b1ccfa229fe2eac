import { Readable } from 'node:stream';
import type { Observation } from '../../observation.js';
import { type Probe, requireHttp, requireLoad } from '../../probe.js';

export const BODY_MIB = 32;
const CHUNK = Buffer.alloc(64 * 1024, ' ');
const CHUNKS = (BODY_MIB * 1024 * 1024) / CHUNK.length;
/** The upload may take this many slowest replies. */
const TIMEOUTS = 3;

export interface LargeBodyFacts {
  /** With a Content-Length and, if that was refused, in chunks. */
  uploads: Observation[];
  control?: Observation;
}

/** The ordinary request, with white space inside it. */
function* padded(json: string): Generator<Buffer> {
  yield Buffer.from(json.slice(0, -1));
  for (let count = 0; count < CHUNKS; count++) yield CHUNK;
  yield Buffer.from('}');
}

export const largeBody: Probe<LargeBodyFacts> = {
  stage: 'load',
  async run(endpoint) {
    requireHttp(endpoint);
    requireLoad(endpoint);
    const facts: LargeBodyFacts = { uploads: [] };
    for (const announced of [true, false]) {
      const session = await endpoint.session();
      const request = session.connection.compose(endpoint.harmlessMethod);
      const json = JSON.stringify(request);
      const options = {
        body: Readable.from(padded(json)),
        headers: announced
          ? { 'content-length': String(Buffer.byteLength(json) + CHUNKS * CHUNK.length) }
          : {},
        timeoutMs: TIMEOUTS * endpoint.run.dialer.timeoutMs,
      };
      const label = `The owner's request, padded to ${BODY_MIB} MiB ${announced ? 'with a Content-Length' : 'and sent in chunks'}`;
      const upload = await endpoint.run.observe(label, session.identity, () =>
        session.connection.channel.send(request, options),
      );
      facts.uploads.push(upload);
      if (upload.served) break;
      facts.control = await endpoint.survives(session);
      if (!facts.control.served) await endpoint.close(await endpoint.take());
    }
    return facts;
  },
};
