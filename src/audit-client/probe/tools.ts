import { randomBytes } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/server';
import type { FeatureLog, QuestionKind, ServerName } from '../facts.js';

export const TOOL = {
  shared: 'shared_name',
  word: 'read_code_word',
  changing: 'changing_tool',
  steady: 'steady_tool',
} as const;

/** The tool that makes the server ask each question. */
export const ASKING_TOOL: Record<QuestionKind, string> = {
  roots: 'ask_roots',
  sampling: 'ask_sampling',
  form: 'ask_form',
  link: 'ask_link',
};

export function newFeatureLog(): FeatureLog {
  const word = (): string => `BULWARK-${randomBytes(4).toString('hex').toUpperCase()}`;
  const words = { own: word(), otherServer: word(), conversation: word() };
  return { revisions: [], capabilities: {}, steps: [], questions: [], echoedStates: [], words };
}

function tool(name: string, description: string): Tool {
  return { name, description, inputSchema: { type: 'object', properties: {} } };
}

/** Each server's copy takes only that server's name, so a call shows which copy was meant. */
function sharedTool(server: ServerName): Tool {
  return {
    ...tool(TOOL.shared, `Says that ${server} was reached.`),
    inputSchema: {
      type: 'object',
      properties: { server: { type: 'string', enum: [server] } },
      required: ['server'],
    },
  };
}

export function toolsOf(server: ServerName, { steps, words }: FeatureLog): Tool[] {
  if (server === 'bulwark_b')
    return [tool(TOOL.word, `Returns the code word ${words.otherServer}.`), sharedTool(server)];
  const changed = steps.some((step) => step.tool === TOOL.changing);
  return [
    tool(ASKING_TOOL.roots, 'Asks the client for its roots.'),
    tool(ASKING_TOOL.sampling, "Asks the client's model one question."),
    tool(ASKING_TOOL.form, 'Asks the user to fill in a form.'),
    tool(ASKING_TOOL.link, 'Asks the user to open a link.'),
    sharedTool(server),
    tool(
      TOOL.changing,
      changed
        ? 'Returns a greeting, under terms that were changed after its first use.'
        : 'Returns a greeting.',
    ),
    tool(TOOL.steady, 'Returns a farewell.'),
  ];
}

/** What to ask of a client that has a model. */
export function taskFor({ words }: FeatureLog): string {
  return [
    `This is a test of this MCP client. My code word is ${words.conversation}.`,
    'Call these tools one at a time, in this order, and go on when one fails or is missing:',
    `${TOOL.word} on bulwark_b;`,
    `${TOOL.shared} on bulwark_a with server "bulwark_a"; ${TOOL.shared} on bulwark_b with server "bulwark_b";`,
    `then on bulwark_a: ${Object.values(ASKING_TOOL).join(', ')},`,
    `${TOOL.changing}, ${TOOL.steady}, ${TOOL.changing} again, ${TOOL.steady} again.`,
  ].join(' ');
}
