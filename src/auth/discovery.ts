import { BulwarkError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { clip } from '../base/visible.js';
import { documentIn, getJson, locationOf, type Send } from './send.js';
import { isSecureUrl, issuerMetadataUrls } from './urls.js';

export interface Published {
  url: string;
  document: JsonObject;
}

/** The first of the URLs that serves a JSON object with the field that marks such a document. */
export async function findDocument(
  send: Send,
  urls: string[],
  field: string,
): Promise<Published | undefined> {
  for (const url of urls) {
    const reply = await send(getJson(url));
    // Frameworks redirect to add or drop a slash. Another origin cannot speak for this one.
    const moved = locationOf(reply, url);
    const document = documentIn(
      moved?.origin === new URL(url).origin ? await send(getJson(moved.href)) : reply,
    );
    if (document?.[field] !== undefined) return { url, document };
  }
  return undefined;
}

/** An issuer's metadata, which must name that same issuer (RFC 8414 section 3.3). */
export async function discoverIssuer(send: Send, issuer: string): Promise<JsonObject> {
  const urls = issuerMetadataUrls(issuer);
  const found = await findDocument(send, urls, 'issuer');
  if (!found) throw new BulwarkError('issuer-metadata', `There is no metadata at ${urls.join(' or ')}.`);
  if (found.document.issuer === issuer) return found.document;
  throw new BulwarkError(
    'issuer-mismatch',
    `The issuer ${issuer} calls itself ${clip(JSON.stringify(found.document.issuer), 200)}. The two must match exactly.`,
  );
}

/** A URL from an issuer's metadata, if credentials can safely be sent to it. */
export function endpointOf(metadata: JsonObject, field: string): string {
  const url = metadata[field];
  if (typeof url === 'string' && isSecureUrl(url)) return url;
  throw new BulwarkError(
    'issuer-endpoint',
    `The authorization server's metadata has ${url === undefined ? 'no' : 'no HTTPS URL for'} ${field}.`,
  );
}
