import { BulwarkError } from '../base/errors.js';
import type { AuthOptions } from './options.js';
import { API_KEY_ISSUER, createPrincipal, type Principal } from './principal.js';
import { readSecret } from './secret-source.js';

const MIN_LENGTH = 16;

/** Principals by the digest of their key. Looking up a digest leaks nothing of a key through timing. */
export async function loadApiKeys(options: AuthOptions, folder?: string): Promise<Map<string, Principal>> {
  const principals = new Map<string, Principal>();
  for (const { name, key: source, scopes, claims } of options.apiKeys) {
    const key = await readSecret(source, folder);
    const refuse = (problem: string): BulwarkError =>
      new BulwarkError('api-key-unusable', `The API key of ${name} ${problem}.`, {
        nextStep: 'Make one with: openssl rand -hex 32',
      });
    if (key.length < MIN_LENGTH) throw refuse(`is shorter than ${MIN_LENGTH} characters`);
    if (/[^\x21-\x7e]/.test(key)) throw refuse('has a space, a line break or a character outside ASCII');
    const principal = createPrincipal(
      key,
      {
        issuer: API_KEY_ISSUER,
        subject: name,
        // Whoever was given a key may come in, so it has the scopes that every token needs.
        scopes: [...options.scopes, ...scopes],
        claims,
        expiresAt: Number.POSITIVE_INFINITY,
      },
      options.impliedScopes,
    );
    const twin = principals.get(principal.tokenDigest);
    if (twin) throw refuse(`is also that of ${twin.subject}`);
    principals.set(principal.tokenDigest, principal);
  }
  return principals;
}
