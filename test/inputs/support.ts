import { audit } from '../../src/audit/index.js';
import { resultsOf, startMock } from '../audit/support.js';

export const said = (text, more = {}) => ({ content: [{ type: 'text', text: String(text) }], ...more });

const schemaFor = (names) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required: names,
});

/** A server with one tool, `it`. `run` gives text or a whole result, and what it throws is a tool error. */
export async function serveTool({ run, takes = ['value'], readOnly = true, listed = {}, ...mockOptions }) {
  const inputSchema = Array.isArray(takes) ? schemaFor(takes) : takes;
  const received = [];
  const methods = {
    'tools/list': () => ({
      tools: [{ name: 'it', inputSchema, annotations: { readOnlyHint: readOnly }, ...listed }],
    }),
    'tools/call': async ({ arguments: args }, call) => {
      received.push(args);
      try {
        const result = await run(args, call);
        return result?.content ? result : said(result);
      } catch (error) {
        return said(error.message, { isError: true });
      }
    },
  };
  return Object.assign(await startMock({ auth: false, methods, ...mockOptions }), { received });
}

/** Runs one check on one tool. Gives the worst result, with all of them and the arguments that the tool got. */
export async function probe(check, tool, { given = undefined, ...options } = {}) {
  const { url, received } = await serveTool(tool);
  const calls = [{ name: 'it', arguments: given }];
  const report = await audit({ target: url, only: [check], calls, sameHost: true, ...options });
  const results = resultsOf(report, check);
  return { ...results[0], results, received, report };
}
