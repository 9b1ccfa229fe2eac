import { notApplicable } from '../../../findings/check.js';
import { ERROR_CODE } from '../../../protocol/jsonrpc.js';
import { HEADER } from '../../../protocol/revisions.js';
import { allowedCalls } from '../../calls.js';
import type { Endpoint } from '../../endpoint.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import { tryVariants, type VariantFacts } from './variants.js';

export interface MirrorFacts extends VariantFacts {
  /** A request with a false `Mcp-Name`, and whether that made no difference. Unset if it could not show. */
  name?: { lying: Observation; ignored: boolean };
}

export const mirroredHeaders: Probe<MirrorFacts> = {
  stage: 'request',
  async run(endpoint) {
    const url = requireHttp(endpoint);
    if (endpoint.mode.era !== 'modern')
      throw new Inconclusive(notApplicable('Headers mirror the body only in revision 2026-07-28.'));
    const other = endpoint.harmlessMethod === 'server/discover' ? 'tools/list' : 'server/discover';
    const change = `Mcp-Method: ${other} on a body that says ${endpoint.harmlessMethod}`;
    const facts = await tryVariants(endpoint, url, [{ change, headers: { [HEADER.method]: other } }]);
    return facts.served ? facts : { ...facts, name: await tryFalseName(endpoint) };
  },
};

async function tryFalseName(endpoint: Endpoint): Promise<MirrorFacts['name']> {
  const { connection, identity } = await endpoint.session();
  const [call] = allowedCalls(endpoint);
  // With no tool to call, it asks for something that does not exist, so that nothing runs.
  const [method, params] = endpoint.listing.capabilities?.resources
    ? ['resources/read', { uri: 'bulwark:absent' }]
    : ['prompts/get', { name: 'bulwark-absent' }];
  const send = (label: string, headers = {}): Promise<Observation> =>
    endpoint.run.observe(label, identity, () =>
      call
        ? connection.callTool(call.tool, call.arguments, {}, { headers })
        : connection.request(method, params, { headers }),
    );
  const lying = await send('The owner sends a request with another name in Mcp-Name', {
    [HEADER.name]: 'bulwark-other',
  });
  const answerOf = ({ exchange: { status, response } }: Observation): string =>
    `${status} ${response?.error?.code}`;
  const code = lying.exchange.response?.error?.code;
  if (code === ERROR_CODE.methodNotFound) return undefined;
  if (lying.served || code === ERROR_CODE.headerMismatch) return { lying, ignored: lying.served };
  const honest = await send('The same request with the right name');
  return { lying, ignored: lying.exchange.response !== undefined && answerOf(lying) === answerOf(honest) };
}
