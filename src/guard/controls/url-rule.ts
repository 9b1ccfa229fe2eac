import { lookup } from 'node:dns/promises';
import { bareHost, classifyHost } from '../../net/address.js';
import type { ArgumentRule } from '../config/tools.js';
import { fits } from './names.js';

/** URL parsers disagree about the host where there is a user name, a backslash, an escape or white space. */
const PLAIN_URL = /^https?:\/\/[^\s\\/?#@%\p{Cc}]+(?:[/?#][^\p{Cc}]*)?$/iu;

export type Resolve = (host: string) => Promise<string[]>;

const resolveByDns: Resolve = async (host) =>
  (await lookup(host, { all: true })).map(({ address }) => address);

/** Whether a URL names an allowed host, all of whose addresses are in allowed classes. */
export async function isAllowedUrl(
  { hosts, addresses }: ArgumentRule,
  text: string,
  resolve: Resolve = resolveByDns,
): Promise<boolean> {
  const url = PLAIN_URL.test(text) ? URL.parse(text) : null;
  if (!url) return false;
  const host = bareHost(url.hostname);
  const named = (pattern: string): boolean =>
    fits(bareHost(pattern.toLowerCase()), host) || fits(pattern.toLowerCase(), url.host);
  if (hosts && !hosts.some(named)) return false;
  if (!addresses) return true;
  const found = classifyHost(host) ? [host] : await resolve(host).catch(() => []);
  return (
    found.length > 0 && found.every((address) => addresses.includes(classifyHost(address) ?? 'reserved'))
  );
}
