import type { JsonObject } from '../../base/json.js';
import { findDocument, type Published } from '../discovery.js';
import type { Send } from '../send.js';
import { issuerMetadataUrls, resourceMetadataUrls } from '../urls.js';

/** Where a challenge says that the RFC 9728 document is. */
export function pointerIn(challenge: Map<string, string> | undefined, target: URL): URL | undefined {
  const named = challenge?.get('resource_metadata');
  return (named && URL.parse(named, target.href)) || undefined;
}

/** The target's RFC 9728 document: at the pointer, or else at a well-known URL. */
export function findResourceMetadata(send: Send, target: URL, pointer?: URL): Promise<Published | undefined> {
  return findDocument(send, pointer ? [pointer.href] : resourceMetadataUrls(target.href), 'resource');
}

/** In revision 2025-03-26 there is no such document, and the target's origin is its authorization server. */
export async function ownIssuer(send: Send, { origin }: URL): Promise<string | undefined> {
  const issuer = (await findDocument(send, issuerMetadataUrls(origin), 'issuer'))?.document.issuer;
  return typeof issuer === 'string' ? issuer : undefined;
}

export function stringsAt(document: JsonObject | undefined, field: string): string[] {
  const list = document?.[field];
  return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];
}

/**
 * Whether a resource identifier is the target's, or that of a path above it. A server that could name
 * another resource would be handed that resource's tokens (RFC 9728 section 7.3).
 */
export function coversTarget(resource: unknown, target: URL): resource is string {
  const url = typeof resource === 'string' ? URL.parse(resource) : undefined;
  const folder = ({ pathname }: URL): string => pathname.replace(/\/?$/, '/');
  return url?.origin === target.origin && folder(target).startsWith(folder(url));
}

/** Scope Selection Strategy: the challenge's, or else all that the resource lists. */
export function scopeFor(
  challenge: Map<string, string> | undefined,
  metadata: JsonObject | undefined,
): string {
  return challenge?.get('scope') ?? stringsAt(metadata, 'scopes_supported').join(' ');
}
