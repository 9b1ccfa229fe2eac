import { detect, type Opening } from '../client/detect.js';
import { outcomeOf } from '../client/exchange.js';
import { readListing } from '../client/list.js';
import { requireKnownTools } from './calls.js';
import { Endpoint } from './endpoint.js';
import { addGatedTools } from './inputs/gated-tools.js';
import { requireKnownInputs } from './inputs/inputs.js';
import type { AuditRun } from './run.js';

/** Finds every era that the target answers, and reads what it offers in each. Fills `run.endpoints`. */
export async function connect(run: AuditRun): Promise<void> {
  const { owner } = run.identities;
  const redact = (text: string): string => run.redactor.text(text);
  // Each listing is read before the next era is tried, because trying one can end a fragile server.
  const onOpened = async (opening: Opening): Promise<void> => {
    const started = Date.now();
    const read = await readListing(opening.connection);
    const pages = Object.values(read.firstPages);
    run.endpoints.push(new Endpoint(run, opening, read, (Date.now() - started) / Math.max(1, pages.length)));
    run.notes.push(...read.notes);
    const throttled = pages.find(({ status }) => status === 429);
    if (throttled) run.throttle(run.record('The owner lists what the server offers', owner, throttled));
  };
  const refused = await detect(run.dialer, {
    credentials: owner.credentials,
    profile: { onUndeclared: run.onUndeclared },
    redact,
    onOpened,
  });
  for (const { mode, exchange } of refused) {
    if (exchange.status === 429) run.throttle(run.record('The owner connects', owner, exchange));
    if (mode.transport === 'http' && (exchange.status === 401 || exchange.status === 429)) {
      const message = `The ${mode.era} era was not audited: its handshake got ${outcomeOf(exchange)}.`;
      run.notes.push({ message, incomplete: true });
    }
  }
  await addGatedTools(run);
  requireKnownTools(run);
  requireKnownInputs(run);
}
