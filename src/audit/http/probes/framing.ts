import { setTimeout as sleep } from 'node:timers/promises';
import { type Exchange, isSuccess, KEPT_CHARACTERS } from '../../../client/exchange.js';
import { failureOf } from '../../../client/http-failure.js';
import { errored } from '../../../findings/check.js';
import { connectRaw } from '../../../net/raw-socket.js';
import type { Endpoint } from '../../endpoint.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp, requireLoad } from '../../probe.js';
import { requireDirect } from './direct.js';

type Frame = (json: string) => { framing: [name: string, value: string][]; body: string };

const chunked = (json: string): string => `${json.length.toString(16)}\r\n${json}\r\n0\r\n\r\n`;

/**
 * However a server or a proxy reads these, no bytes are left over that could pass for the start of
 * someone else's request: at most a line end, which RFC 9112 section 2.2 tells servers to ignore.
 */
const FRAMES = {
  ordinary: (json) => ({ framing: [['content-length', `${json.length}`]], body: json }),
  twoLengths: (json) => ({
    framing: [
      ['content-length', `${json.length}`],
      ['content-length', `${json.length + 2}`],
    ],
    body: `${json}\r\n`,
  }),
  lengthAndChunks: (json) => ({
    framing: [
      ['content-length', `${chunked(json).length}`],
      ['transfer-encoding', 'chunked'],
    ],
    body: chunked(json),
  }),
} satisfies Record<string, Frame>;

export interface Framed {
  observation: Observation;
  accepted: boolean;
  /** The server left the connection open for another request. */
  keptOpen: boolean;
}

export type FramingFacts = Record<keyof typeof FRAMES, Framed>;

export const framing: Probe<FramingFacts> = {
  stage: 'load',
  once: true,
  async run(endpoint) {
    requireHttp(endpoint);
    requireLoad(endpoint);
    const twoLengths = await sendFramed(
      endpoint,
      'Two Content-Length headers that differ',
      FRAMES.twoLengths,
    );
    const lengthAndChunks = await sendFramed(
      endpoint,
      'Content-Length together with Transfer-Encoding',
      FRAMES.lengthAndChunks,
    );
    const ordinary = await sendFramed(endpoint, 'The same request, framed as usual', FRAMES.ordinary);
    if (ordinary.accepted) return { ordinary, twoLengths, lengthAndChunks };
    const message = `The ordinary request was not accepted either (${ordinary.observation.outcome}).`;
    throw new Inconclusive(errored(message, evidenceOf(ordinary.observation)));
  },
};

async function sendFramed(endpoint: Endpoint, label: string, frame: Frame): Promise<Framed> {
  const { dialer } = endpoint.run;
  const { connection, identity } = await endpoint.session();
  const direct = requireDirect(endpoint);
  const url = connection.http?.url ?? direct;
  const message = connection.compose(endpoint.harmlessMethod);
  const { framing, body } = frame(JSON.stringify(message));
  const ordinary = Object.entries({ host: url.host, ...connection.http?.headersFor(message) });
  const lines = [...ordinary.filter((line): line is [string, string] => line[1] !== undefined), ...framing];
  const headers = Object.fromEntries(
    lines.map(([name]) => [
      name,
      lines.flatMap(([other, value]) => (other === name ? value : [])).join(', '),
    ]),
  );
  const exchange: Exchange = {
    request: { method: 'POST', url: url.href, headers, body },
    headers: {},
    body: '',
  };
  let keptOpen = false;
  const observation = await endpoint.run.observe(label, identity, async () => {
    try {
      const socket = await connectRaw(url, { ca: dialer.http.routes.ca }, dialer.timeoutMs);
      let text = '';
      const answered = new Promise((resolve) => socket.once('data', resolve).once('close', resolve));
      socket.setEncoding('utf8').on('data', (more: string) => {
        text = (text + more).slice(0, KEPT_CHARACTERS);
      });
      socket.write(
        `POST ${url.pathname}${url.search} HTTP/1.1\r\n${lines.map((line) => `${line.join(': ')}\r\n`).join('')}\r\n${body}`,
      );
      await answered;
      await sleep(endpoint.settleMs);
      const [head = '', ...rest] = text.split('\r\n\r\n');
      keptOpen = !socket.readableEnded && !socket.destroyed && !/^connection:\s*close/im.test(head);
      socket.destroy();
      exchange.status = Number(/^HTTP\/1\.\d (\d{3})/.exec(head)?.[1]) || undefined;
      exchange.body = rest.join('\n');
      if (!exchange.status)
        exchange.failure = { kind: 'reset', message: 'the connection ended without an answer' };
    } catch (error) {
      exchange.failure = failureOf(error);
    }
    return exchange;
  });
  return {
    observation,
    keptOpen,
    accepted: isSuccess(exchange.status) && !/"error"\s*:\s*\{/.test(exchange.body.slice(0, 200)),
  };
}
