import { z } from 'zod';
import { secretSourceSchema } from './secret-source.js';
import { isSecureUrl } from './urls.js';

/** RFC 6749 section 3.3. */
export const scopeSchema = z
  .string()
  .regex(/^[\x21\x23-\x5b\x5d-\x7e]+$/, 'A scope has no spaces, quotes or backslashes: list each by itself');

const secureUrl = z.string().refine(isSecureUrl, 'Write an https:// URL (plain HTTP on loopback only)');

/** The `auth` section of the guard's configuration. */
export const authSchema = z
  .strictObject({
    issuer: secureUrl.optional().describe('The authorization server, exactly as its tokens name it in iss.'),
    audience: z
      .union([z.string().min(1), z.array(z.string().min(1)).min(1)])
      .optional()
      .describe('What a token must name in aud, if not publicUrl.'),
    jwksUri: secureUrl.optional().describe('The signing keys, for an issuer without discovery.'),
    subjectClaim: z.string().min(1).default('sub').describe('The claim that names the user.'),
    scopes: z.array(scopeSchema).default([]).describe('Scopes that every token needs.'),
    impliedScopes: z
      .record(scopeSchema, z.array(scopeSchema))
      .default({})
      .describe('For each broad scope, the narrower ones that it includes.'),
    introspection: z
      .strictObject({
        clientId: z.string().min(1),
        clientSecret: secretSourceSchema,
        endpoint: secureUrl.optional().describe('Found by discovery if not given.'),
        always: z.boolean().default(false).describe('Ask about JWTs too, so that revoking one has effect.'),
        cacheSeconds: z.number().min(0).default(60).describe('How long an answer is trusted.'),
      })
      .optional()
      .describe('Credentials with which to ask the issuer about opaque tokens (RFC 7662).'),
    apiKeys: z
      .array(
        z.strictObject({
          name: z.string().min(1).describe('The owner. List a name twice to rotate its key.'),
          key: secretSourceSchema,
          scopes: z.array(scopeSchema).default([]),
          claims: z
            .record(z.string(), z.unknown())
            .default({})
            .describe('Stand in for the claims of a token.'),
        }),
      )
      .default([])
      .describe('Named keys, sent as bearer tokens.'),
  })
  .superRefine((auth, context) => {
    if (auth.issuer !== undefined) return;
    if (auth.apiKeys.length === 0)
      context.addIssue({ code: 'custom', message: 'Give an issuer, or apiKeys' });
    for (const key of ['audience', 'jwksUri', 'introspection'] as const) {
      if (auth[key]) context.addIssue({ code: 'custom', path: [key], message: 'This needs an issuer' });
    }
  });

export type AuthOptions = z.output<typeof authSchema>;
