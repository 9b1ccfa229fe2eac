import type { Section } from './question.js';

export const AUTHORIZATION_SECTIONS: readonly Section[] = [
  {
    title: 'Server: authorization',
    questions: [
      {
        id: 'A1',
        rule: 'MUST, from 2025-03-26',
        ask: 'Is the token validated on every request?',
        checks: ['auth-required', 'auth-invalid-token', 'auth-bypass', 'session-as-auth'],
      },
      {
        id: 'A2',
        rule: 'MUST, from 2025-06-18',
        ask: 'Are tokens that were issued for another resource refused?',
        checks: ['auth-audience'],
      },
      {
        id: 'A3',
        rule: 'MUST, from 2025-06-18',
        ask: "Is the caller's token kept from upstream services?",
        checks: ['auth-passthrough'],
        clues: ['source-token-passthrough'],
      },
      {
        id: 'A4',
        rule: 'MUST, from 2025-06-18',
        ask: 'Does it use OAuth, and publish RFC 9728 metadata that names its authorization server?',
        checks: ['auth-metadata'],
      },
      {
        id: 'A5',
        rule: 'MUST, from 2025-06-18',
        ask: 'Can a client find that metadata from a 401?',
        checks: ['auth-metadata'],
      },
      {
        id: 'A6',
        rule: 'SHOULD, from 2025-11-25',
        ask: 'Do challenges name the scopes that are needed?',
        person:
          'Call a tool with a token that lacks its scope. Expect 403, with `insufficient_scope` and `scope` in `WWW-Authenticate`.',
      },
      {
        id: 'A7',
        rule: 'MUST and SHOULD, 2026-07-28',
        ask: 'Does a broad scope include the narrow ones, and is `offline_access` never asked for?',
        person:
          'Call a tool with only the broader scope, and look for `offline_access` in the challenge and in `scopes_supported`.',
      },
      {
        id: 'A8',
        rule: 'MUST, from 2025-06-18',
        ask: 'If it is an OAuth proxy with one static client id, does each client need its own consent?',
        checks: ['auth-proxy-consent', 'auth-redirect'],
        person:
          'On a proxy, see that the consent page refuses framing and forged posts, and that a `state` works once.',
      },
      {
        id: 'A9',
        rule: 'MUST and SHOULD, from 2025-06-18',
        ask: 'Does the authorization server use HTTPS, PKCE and exact redirects, and rotate refresh tokens?',
        checks: ['auth-pkce', 'auth-redirect'],
        person:
          'In its settings, look for short-lived access tokens, refresh rotation for public clients, and `iss` in responses.',
      },
      {
        id: 'A10',
        ask: 'Is the way in which clients get an id (registration, metadata document or a static id) safe?',
        checks: ['auth-registration'],
      },
      {
        id: 'A11',
        ask: 'Does it refuse a token in the URL, where logs would keep it?',
        checks: ['auth-query-token'],
      },
    ],
  },
];
