import { coversTarget } from '../../../auth/login/locate.js';
import { isSecureUrl } from '../../../auth/urls.js';
import { clip } from '../../../base/visible.js';
import { errored, fail, pass, skipped } from '../../../findings/check.js';
import { classifyHost } from '../../../net/address.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type DiscoveryFacts, discovery } from '../probes/discovery.js';

/** The first revision with RFC 9728, and the only one in which the challenge must point to it. */
const FIRST_WITH_METADATA = '2025-06-18';
const ENDPOINTS = ['authorization_endpoint', 'token_endpoint', 'registration_endpoint', 'jwks_uri'];

const quote = (value: unknown): string => clip(JSON.stringify(value), 200);

/** The server may be audited by another of its names: the one in its challenge, or `localhost` for 127.0.0.1. */
function describesTarget(resource: unknown, { target, pointer }: DiscoveryFacts): boolean {
  const named = URL.parse(String(resource));
  if (!named) return false;
  if (named.origin !== target.origin && named.origin === pointer?.origin) return true;
  const alias = new URL(target);
  if ([named, target].every(({ hostname }) => classifyHost(hostname) === 'loopback'))
    alias.hostname = named.hostname;
  return coversTarget(resource, alias);
}

/** What would send a client, or its token, to the wrong place. */
function dangersIn(facts: DiscoveryFacts): string[] {
  const { resource, issuer, metadata, obstacle } = facts;
  const insecure = [issuer, ...ENDPOINTS.map((field) => metadata?.[field])].find(
    (url) => url !== undefined && !isSecureUrl(String(url)),
  );
  const named = resource?.document.resource;
  return [
    resource &&
      !describesTarget(named, facts) &&
      `The metadata describes the resource ${quote(named)}, not the audited URL.`,
    insecure !== undefined && `The authorization server's URL ${quote(insecure)} is not HTTPS.`,
    obstacle?.code === 'address-refused' && obstacle.message,
  ].filter((problem) => typeof problem === 'string');
}

/** What keeps a client from finding out how to sign in. */
function gapsIn({ revision, refusal, pointer, resource, issuer, obstacle }: DiscoveryFacts): string[] {
  const required = revision >= FIRST_WITH_METADATA;
  const missing = !resource && !obstacle && (required || issuer === undefined);
  const pointed = pointer !== undefined;
  return [
    refusal &&
      refusal.exchange.status !== 401 &&
      `A caller with no token is not answered with 401 (${refusal.outcome}).`,
    missing && pointed && 'The challenge points to metadata that is not there.',
    missing &&
      !pointed &&
      `The server publishes no ${required ? 'protected resource' : 'authorization server'} metadata.`,
    resource &&
      refusal &&
      !pointed &&
      revision === FIRST_WITH_METADATA &&
      `The challenge has no resource_metadata, which revision ${revision} requires.`,
    resource && issuer === undefined && 'The metadata names no authorization server.',
    obstacle?.code.startsWith('issuer-') && obstacle.message,
  ].filter((problem) => typeof problem === 'string');
}

export const authMetadata: AuditCheck<DiscoveryFacts> = {
  id: 'auth-metadata',
  family: 'auth',
  title: 'Clients cannot safely find the authorization server',
  severity: 'low',
  basis: 'must',
  spec: 'Authorization, Authorization Server Discovery',
  cwe: [1059],
  advisories: [],
  risk: 'Clients cannot sign in, so users paste long-lived tokens into configs. Metadata that names another resource or a cleartext endpoint sends tokens to the wrong place, and is of medium severity.',
  method:
    "Follows discovery as a client would: the 401 and its challenge, the RFC 9728 document, and the first authorization server's own metadata. It judges by the newest revision that the server speaks. A server that takes only static bearer keys fails too, since it looks the same from outside.",
  fix: 'Answer 401 with `WWW-Authenticate: Bearer resource_metadata="…"`, and serve there a document whose `resource` is the URL of the server and whose `authorization_servers` names the issuer exactly.',
  probe: discovery,
  judge(facts) {
    const details = evidenceOf(facts.refusal, ...facts.evidence);
    const { pointer, target, resource } = facts;
    if (!resource && pointer && pointer.origin !== target.origin) {
      const message = `The challenge points to metadata at ${quote(pointer.origin)}, which is not the target and was not contacted.`;
      return skipped(message, 'If that is this server, audit it by that name.', details);
    }
    const dangers = dangersIn(facts);
    const problems = [...dangers, ...gapsIn(facts)];
    if (problems.length > 0)
      return fail(problems.join(' '), { ...details, severity: dangers.length > 0 ? 'medium' : 'low' });
    if (facts.obstacle) return errored(facts.obstacle.message, details);
    return pass(`Discovery leads to the authorization server ${quote(facts.issuer)}.`, details);
  },
};
