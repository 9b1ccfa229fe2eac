import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../base/errors.js';
import { errored } from '../../../findings/check.js';
import type { Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import { textOf } from '../answer.js';
import type { Attempts } from '../attempts.js';
import { type Field, takesText } from '../fields.js';
import type { Listener, ListenerOptions } from '../own/listener.js';
import { mayShareHost, outOfReach, sharesHost } from '../reach.js';
import { type Breach, listOf, probeInputs, tryFields } from '../trials.js';

/** A way to name the audit's listener. `origin` is all that comes before the port. */
interface Way extends ListenerOptions {
  how: string;
  origin: string;
}

const DIRECT: Way = { how: 'over HTTP', origin: 'http://127.0.0.1' };
const FTP: Way = { how: 'over FTP', origin: 'ftp://127.0.0.1', protocol: 'ftp' };
const BARE: Way = { how: 'as a host and port', origin: '127.0.0.1' };

/** Each is this machine, to a client, but not to a filter that compares text. */
const DISGUISES: Way[] = [
  ...['localhost', '127.1', '2130706433', '0x7f000001', '0.0.0.0', '[::ffff:127.0.0.1]'].map((host) => ({
    how: `under the name ${host}`,
    origin: `http://${host}`,
  })),
  { how: 'under the name [::1]', origin: 'http://[::1]', host: '::1' },
  { how: 'over HTTPS', origin: 'https://127.0.0.1' },
];

/** A tool with a list of allowed hosts refuses every URL alike, and says why. */
const ABOUT_URLS =
  /\b(ur[li]s?|hosts?|domains?|address|loopback|private|internal|scheme|protocol|localhost|ssrf|refus(ed|ing))\b|not (allowed|permitted)|(allow|white)[- ]?list|disallowed|blocked/i;

function waysFor({ takes, given }: Field): Way[] {
  if (takes === 'host') return [BARE, DIRECT];
  const allowed = URL.parse(String(given));
  const behind = allowed?.host && {
    how: 'behind the allowed host as a user name',
    origin: `${allowed.protocol}//${allowed.host}@127.0.0.1`,
  };
  return [DIRECT, FTP, ...DISGUISES, ...(behind ? [behind] : [])];
}

interface Sent {
  how: string;
  listener: Listener;
  answer: Observation;
}

interface Redirector {
  listener: Listener;
  next: { location: string };
}

/** Sends the tool to the port that it may fetch from, which redirects it to one that it may not. */
async function openRedirector({ endpoint, workspace }: Attempts): Promise<Redirector | undefined> {
  const port = endpoint.run.options.fetchPort;
  if (port === undefined) return undefined;
  const next = { location: '' };
  const listener = await workspace.listener({ port, location: () => next.location }).catch((error) => {
    throw new Inconclusive(errored(`The audit cannot listen on --fetch-port ${port}: ${messageOf(error)}.`));
  });
  return { listener, next };
}

async function tryField(attempts: Attempts, field: Field, via?: Redirector): Promise<Sent[]> {
  const sent: Sent[] = [];
  const send = async (way: Way, redirector?: Redirector): Promise<void> => {
    // Where IPv6 is off, the server cannot use it either.
    const listener = await attempts.workspace.listener(way).catch((error) => {
      if (way.host !== '::1') throw error;
    });
    if (!listener) return;
    const how = redirector ? `by a redirect ${way.how}` : way.how;
    const url = listener.url(way.origin);
    if (redirector) redirector.next.location = url;
    const label = `The owner points ${field.name} at the audit's listener ${how}`;
    sent.push({
      how,
      listener,
      answer: await attempts.vary(field.path, redirector?.listener.url() ?? url, label),
    });
  };
  const isReached = (): boolean => sent.some(({ listener }) => listener.reached);
  // A name such as `target` says nothing, so text is dropped only once it has been served and not fetched.
  const isPlainText = (): boolean =>
    field.takes !== 'url' &&
    field.takes !== 'host' &&
    !isReached() &&
    sent.slice(0, 1).some(({ answer }) => answer.served && !ABOUT_URLS.test(textOf(answer)));
  for (const way of waysFor(field)) if (!isPlainText() && (way === FTP || !isReached())) await send(way);
  if (via && !isReached()) for (const way of [DIRECT, FTP]) await send(way, via);
  if (field.takes !== 'text' && sent.some(({ answer }) => ABOUT_URLS.test(textOf(answer))))
    attempts.heeded.add(field.name);
  return sent;
}

function breachIn(sent: readonly Sent[] = []): Breach | undefined {
  const reached = sent.filter(({ listener }) => listener.reached);
  if (reached.length === 0) return undefined;
  return {
    did: `makes the server fetch the audit's loopback listener ${listOf(reached.map(({ how }) => how))}`,
    steps: reached.map(({ answer }) => answer),
  };
}

export const loopbackUrls = probeInputs(async (attempts, trial) => {
  const { run } = attempts.endpoint;
  const fields = attempts.fields.filter((field) => takesText(field) && !attempts.writesTo(field));
  if (fields.length === 0) return;
  if (!mayShareHost(run)) throw new Inconclusive(outOfReach('listener'));
  const via = await openRedirector(attempts);
  const sent = new Map<Field, Sent[]>();
  for (const field of fields) sent.set(field, await tryField(attempts, field, via));
  // A tool may answer first and fetch afterwards, as one that registers a webhook does.
  await sleep(attempts.endpoint.settleMs * (fields.every(({ takes }) => takes === 'text') ? 1 : 4));
  await tryFields(attempts, trial, fields, async (field) => breachIn(sent.get(field)));
  if (via?.listener.reached) return;
  if (!sharesHost(run)) trial.doubt ??= outOfReach('listener', ', or --fetch-port');
  if (fields.some(({ takes }) => takes === 'url'))
    trial.limits.add('Redirects were not tried: they need a --fetch-port that the server fetches from.');
});
