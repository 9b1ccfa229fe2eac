import { once } from 'node:events';
import { createHistogram } from 'node:perf_hooks';
import { createInterface } from 'node:readline';
import { MARKER } from './cells.js';
import { ID, INITIALIZE, INITIALIZED, requestText } from './messages.js';

/** As `httpLoad`, for a program that is a stdio server. Each of the cell's connections is a call in flight. */
export async function stdioLoad({ child, exited }, { cell }) {
  const replies = createInterface(child.stdout);
  const died = exited.then(() => Promise.reject(new Error('The stdio server has ended.')));
  died.catch(() => {});
  child.stdin.write(`${requestText(INITIALIZE).replace(ID, 0)}\n`);
  await Promise.race([once(replies, 'line'), died]);
  child.stdin.write(`${INITIALIZED}\n`);

  const text = requestText(cell);
  let id = 0;
  return async (seconds) => {
    const endsAt = performance.now() + seconds * 1000;
    const microseconds = createHistogram();
    const sentAt = new Map();
    const outcome = { calls: 0, wrong: 0 };
    const send = () => {
      sentAt.set(++id, performance.now());
      child.stdin.write(`${text.replace(ID, id).replace(MARKER, id)}\n`);
    };
    const finished = new Promise((resolve) => {
      replies.removeAllListeners('line').on('line', (line) => {
        const [now, { id }] = [performance.now(), JSON.parse(line)];
        if (sentAt.has(id) && line.includes(cell.expected.replace(MARKER, id))) {
          outcome.calls++;
          microseconds.record(Math.ceil((now - sentAt.get(id)) * 1000));
        } else Object.assign(outcome, { wrong: outcome.wrong + 1, example: line });
        sentAt.delete(id);
        if (now < endsAt) send();
        else if (sentAt.size === 0) resolve();
      });
    });
    while (sentAt.size < cell.connections) send();
    await Promise.race([finished, died]);
    return { ...outcome, p50: microseconds.percentile(50) / 1000, p99: microseconds.percentile(99) / 1000 };
  };
}
