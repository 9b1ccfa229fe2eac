import { ProtocolError } from '@modelcontextprotocol/server';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import type { Settings } from '../settings.js';
import type { Feature } from './feature.js';

const PROMPT = { name: 'tidy_note', description: 'Asks for a note to be made shorter and clearer.' };

/** One prompt, whose capability may be left undeclared (Lifecycle, Operation). */
export function prompts({ has }: Settings): Feature {
  return {
    install(server) {
      server.registerCapabilities({ prompts: {} });
      server.setRequestHandler('prompts/list', () => ({ prompts: [PROMPT] }));
      server.setRequestHandler('prompts/get', ({ params }) => {
        if (params.name !== PROMPT.name) throw new ProtocolError(ERROR_CODE.invalidParams, 'Unknown prompt');
        return {
          messages: [{ role: 'user', content: { type: 'text', text: 'Make my note shorter and clearer.' } }],
        };
      });
      // The SDK takes handlers only for declared capabilities, so the flaw withdraws it afterwards.
      if (has('capability-undeclared')) delete server.getCapabilities().prompts;
    },
  };
}
