import { classifyHost } from '../net/address.js';

/** HTTPS, or plain HTTP that never leaves the machine (OAuth 2.1 section 1.5). */
export function isSecureUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname } = new URL(text);
  return protocol === 'https:' || (protocol === 'http:' && classifyHost(hostname) === 'loopback');
}

/** Spellings of one URL agree on this: letter case of scheme and host, default port, the root's slash. */
export function canonicalResource(identifier: string): string {
  if (!/^https?:/i.test(identifier) || !URL.canParse(identifier)) return identifier;
  const { href, origin } = new URL(identifier);
  return href === `${origin}/` ? origin : href;
}

/** RFC 8615 names go between the host and the path. */
function wellKnown(base: string, name: string): string {
  const { origin, pathname } = new URL(base);
  return `${origin}/.well-known/${name}${pathname.replace(/\/$/, '')}`;
}

/** Where clients look for a resource's metadata, in order (RFC 9728 section 3.1, then the root). */
export function resourceMetadataUrls(resource: string): string[] {
  const name = 'oauth-protected-resource';
  return [...new Set([wellKnown(resource, name), wellKnown(new URL(resource).origin, name)])];
}

/** Where clients look for an issuer's metadata, in the order of MCP's "Authorization Server Discovery". */
export function issuerMetadataUrls(issuer: string): string[] {
  return [
    ...new Set([
      wellKnown(issuer, 'oauth-authorization-server'),
      wellKnown(issuer, 'openid-configuration'),
      `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
    ]),
  ];
}
