import { notApplicable } from '../../../findings/check.js';
import { ERROR_CODE } from '../../../protocol/jsonrpc.js';
import { HEADER } from '../../../protocol/revisions.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import { tryVariants, type VariantFacts } from './variants.js';

export interface MirrorFacts extends VariantFacts {
  /** Set when a false `Mcp-Name` made no difference: the server looked up the name in the body all the same. */
  nameIgnored?: Observation;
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
    const { prompts, resources } = endpoint.listing.capabilities ?? {};
    if (facts.served || !(prompts || resources)) return facts;
    // Neither name exists, so nothing runs. An error about the name shows that the header was not compared.
    const { connection, identity } = await endpoint.session();
    const [method, params] = prompts
      ? ['prompts/get', { name: 'bulwark-absent' }]
      : ['resources/read', { uri: 'bulwark:absent' }];
    const send = (label: string, headers = {}): Promise<Observation> =>
      endpoint.run.observe(label, identity, () => connection.request(method, params, { headers }));
    const honest = await send('The owner asks for a name that does not exist');
    const lying = await send('The same request with another name in Mcp-Name', {
      [HEADER.name]: 'bulwark-other',
    });
    const [expected, got] = [honest, lying].map(({ exchange }) => exchange.response?.error?.code);
    const looksUp = got !== ERROR_CODE.methodNotFound && got !== ERROR_CODE.headerMismatch;
    const same =
      lying.exchange.response && got === expected && lying.exchange.status === honest.exchange.status;
    return { ...facts, nameIgnored: same && looksUp ? lying : undefined };
  },
};
