import { HEADER, LATEST_LEGACY_REVISION, META, MODERN_REVISION } from '../../dist/protocol/revisions.js';

/** What a request's id replaces. Each user counts from 1, as clients do, so the ids of users collide. */
export const ID = '@id@';

const MODERN_META = { [META.protocolVersion]: MODERN_REVISION, [META.clientCapabilities]: {} };

export const INITIALIZE = {
  method: 'initialize',
  params: {
    protocolVersion: LATEST_LEGACY_REVISION,
    capabilities: {},
    clientInfo: { name: 'bench', version: '1.0.0' },
  },
};
export const INITIALIZED = '{"jsonrpc":"2.0","method":"notifications/initialized"}';

export function requestText({ method, params, era }) {
  const _meta = era === 'modern' ? MODERN_META : undefined;
  return `{"jsonrpc":"2.0","id":${ID},${JSON.stringify({ method, params: { ...params, _meta } }).slice(1)}`;
}

export function requestHeaders({ method, params, era }) {
  return {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    [HEADER.version]: era === 'modern' ? MODERN_REVISION : LATEST_LEGACY_REVISION,
    ...(era === 'modern' && { [HEADER.method]: method, [HEADER.name]: params.name }),
  };
}
