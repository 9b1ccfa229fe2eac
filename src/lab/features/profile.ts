import { ResourceNotFoundError } from '@modelcontextprotocol/server';
import { callerOf } from '../caller.js';
import type { Settings } from '../settings.js';
import type { Feature } from './feature.js';

const PROFILE = { uri: 'lab://profile', mimeType: 'text/plain' };

/** A resource whose listing and content differ by user, and so must not be cached for all (Caching). */
export function profile({ has }: Settings): Feature {
  const caching = { ttlMs: 60_000, cacheScope: has('cache-scope') ? 'public' : 'private' };
  return {
    install(server, era) {
      const hints = era === 'modern' ? caching : {};
      server.registerCapabilities({ resources: {} });
      server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
      server.setRequestHandler('resources/list', (_, context) => ({
        resources: [{ ...PROFILE, name: 'profile', title: `Profile of ${callerOf(context).user}` }],
        ...hints,
      }));
      server.setRequestHandler('resources/read', ({ params }, context) => {
        if (params.uri !== PROFILE.uri) throw new ResourceNotFoundError(params.uri);
        return { contents: [{ ...PROFILE, text: `Signed in as ${callerOf(context).user}.` }], ...hints };
      });
    },
  };
}
