import { onFirstUse } from '../base/on-first-use.js';

const ipaddr = onFirstUse<typeof import('ipaddr.js')>('ipaddr.js');

/** `link-local` includes the metadata services of cloud hosts; `reserved` is every other special range. */
export type AddressClass = 'public' | 'loopback' | 'private' | 'link-local' | 'reserved';

const CLASSES: Record<string, AddressClass> = {
  unicast: 'public',
  loopback: 'loopback',
  // A connection to 0.0.0.0 or :: reaches this machine.
  unspecified: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
};

/** A URL's hostname without the brackets of an IPv6 address or the dot that ends a full name. */
export function bareHost(hostname: string): string {
  return hostname.replace(/^\[(.*)\]$/, '$1').replace(/\.$/, '');
}

/** Classifies an IP address or `localhost` (RFC 6761). Any other name needs DNS, and gives `undefined`. */
export function classifyHost(hostname: string): AddressClass | undefined {
  const host = bareHost(hostname).toLowerCase();
  if (host === 'localhost' || host.endsWith('.localhost')) return 'loopback';
  return ipaddr().isValid(host) ? (CLASSES[ipaddr().process(host).range()] ?? 'reserved') : undefined;
}
