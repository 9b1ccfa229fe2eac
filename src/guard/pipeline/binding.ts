import type { Principal } from '../../auth/principal.js';
import type { Policy } from '../config/schema.js';

/** What a session remembers of the token that opened it. */
export function bindingOf(
  { endOnChange = 'never' }: Policy['sessions'],
  principal: Principal,
): string | undefined {
  if (endOnChange === 'never') return undefined;
  return endOnChange === 'token' ? principal.tokenDigest : [...principal.scopes].sort().join(' ');
}

/** Whether a session goes on under this token. */
export function keepsBinding(
  policy: Policy['sessions'],
  principal: Principal,
  binding: string | undefined,
): boolean {
  if (policy.endOnChange !== 'fewer-scopes') return binding === bindingOf(policy, principal);
  return binding?.split(' ').every((scope) => scope === '' || principal.scopes.has(scope)) ?? false;
}
