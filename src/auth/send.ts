import { type Dispatcher, request } from 'undici';
import { isObject, type JsonObject, tryParseJson } from '../base/json.js';
import { PRODUCT } from '../base/product.js';
import { clip } from '../base/visible.js';

export interface OAuthRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export interface OAuthReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

/** Sends one request, follows no redirect, and rejects when no whole reply arrives. */
export type Send = (request: OAuthRequest) => Promise<OAuthReply>;

const TIMEOUT_MS = 5000;
const MAX_BYTES = 1024 * 1024;

/** As a `Send`, it suits an issuer that the operator chose. A URL that a server chose needs a `Reach`. */
export async function sendDirect(
  { url, ...options }: OAuthRequest,
  {
    dispatcher,
    signal = AbortSignal.timeout(TIMEOUT_MS),
  }: { dispatcher?: Dispatcher; signal?: AbortSignal } = {},
): Promise<OAuthReply> {
  const { statusCode, headers, body } = await request(url, {
    ...options,
    // Firewalls in front of issuers often refuse a request without one.
    headers: { 'user-agent': `${PRODUCT.name}/${PRODUCT.version}`, ...options.headers },
    dispatcher,
    signal,
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(`the reply is larger than ${MAX_BYTES} bytes`);
    chunks.push(chunk);
  }
  return { status: statusCode, headers, text: Buffer.concat(chunks).toString() };
}

export function getJson(url: string): OAuthRequest {
  return { url, headers: { accept: 'application/json' } };
}

export function postForm(
  url: string,
  fields: Record<string, string>,
  headers: Record<string, string> = {},
): OAuthRequest {
  return {
    url,
    method: 'POST',
    headers: { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded', ...headers },
    body: new URLSearchParams(fields).toString(),
  };
}

/** RFC 6749 section 2.3.1: both parts are URL-encoded before they are joined. */
export function basicAuthorization(clientId: string, clientSecret: string): string {
  return `Basic ${btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`)}`;
}

/** The JSON object in a successful reply. */
export function documentIn({ status, text }: OAuthReply): JsonObject | undefined {
  const document = status >= 200 && status < 300 ? tryParseJson(text) : undefined;
  return isObject(document) ? document : undefined;
}

/** Where a reply redirects to. */
export function locationOf({ status, headers }: OAuthReply, base: string): URL | undefined {
  if (status < 300 || status > 399 || typeof headers.location !== 'string') return undefined;
  return URL.parse(headers.location, base) ?? undefined;
}

/** A refusal as a phrase, with its OAuth error (RFC 6749 section 5.2) if it has one. */
export function refusalIn({ status, text }: OAuthReply): string {
  const body = tryParseJson(text);
  const said = isObject(body)
    ? [body.error, body.error_description].filter((part) => typeof part === 'string')
    : [];
  return said.length > 0 ? `HTTP ${status}, ${clip(said.join(': '), 300)}` : `HTTP ${status}`;
}
