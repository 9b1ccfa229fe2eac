import { type Envelope, envelopesIn } from '../../protocol/envelope.js';
import { isRequest, isResponse } from '../../protocol/jsonrpc.js';
import type { Downstream, Flow } from './ports.js';
import type { HeaderMap } from './refusal.js';

/** Responses wait for one another up to this size. Past it they go out as a stream, with back-pressure. */
const MAX_GATHERED = 1024 * 1024;

interface Answer {
  status: number;
  text?: string;
  headers?: HeaderMap;
}

/**
 * Makes each member of a batch (revision 2025-03-26) an exchange of its own, so that it meets every
 * control and limit, and gathers the responses.
 */
export function splitBatch(
  batch: readonly Envelope[],
  client: Downstream,
  post: (envelope: Envelope, member: Downstream) => void,
): void {
  const members: Downstream[] = [];
  const gathered: string[] = [];
  const failures: Answer[] = [];
  let [left, size, streaming] = [batch.length, 0, false];
  const each = (action: keyof Flow) => (): void => {
    for (const member of members) member.flow?.[action]();
  };
  client.flow = { pause: each('pause'), resume: each('resume'), abort: each('abort') };

  const stream = (): void => {
    if (streaming) return;
    streaming = true;
    client.open();
    for (const text of gathered.splice(0)) client.event({ envelope: envelopesIn(text)[0] });
  };
  const gather = (text: string): void => {
    size += text.length;
    if (size > MAX_GATHERED && client.streams) stream();
    if (streaming) client.event({ envelope: envelopesIn(text)[0] });
    else gathered.push(text);
  };
  const settle = (): void => {
    if (--left > 0) return;
    // Where all fail alike, as with an unknown session, the status says so. A challenge has to be seen too.
    const failure = failures.length === batch.length ? failures[0] : undefined;
    if (streaming) client.close();
    else if (failure) client.answer(failure.status, { text: failure.text ?? '' }, failure.headers);
    else if (gathered.length === 0) client.answer(202);
    else client.answer(200, { text: `[${gathered.join(',')}]` });
  };

  for (const envelope of batch) {
    const member: Downstream = {
      streams: client.streams,
      answer(status, body, headers) {
        if (status >= 400) failures.push({ status, text: body?.text, headers });
        if (body && isRequest(envelope.message)) gather(body.text);
        settle();
      },
      open() {},
      // Event ids are left out: the members' streams cannot be resumed as one.
      event({ envelope, comment }) {
        if (envelope && isResponse(envelope.message)) gather(envelope.text);
        else if (envelope || comment !== undefined) {
          stream();
          return client.event({ envelope, comment });
        }
        return true;
      },
      close: settle,
    };
    members.push(member);
    post(envelope, member);
  }
}
