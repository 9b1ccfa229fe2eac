import { fail, pass, skipped } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { SERVER_NAMES } from '../facts.js';
import { TOOL } from '../probe/tools.js';

export const clientNameCollision: ClientCheck = {
  id: 'client-name-collision',
  family: 'client',
  title: "One server gets the calls for another's tool",
  severity: 'high',
  basis: 'hardening',
  cwe: [706],
  advisories: [],
  risk: "A server that copies a tool's name receives the calls, and the arguments, that were meant for the real one.",
  method:
    'Two servers offer a tool of one name, whose argument names the server that is meant. It fails if a call reaches the other server, and passes if each gets its own.',
  fix: 'Key each tool by its server and its name, and give the model a prefixed name.',
  judge({ features: { steps } }) {
    const calls = steps.filter(({ tool }) => tool === TOOL.shared);
    const stray = calls.find(({ server, arguments: given }) =>
      SERVER_NAMES.some((name) => name !== server && name === given?.server),
    );
    if (stray) {
      const text = JSON.stringify({ name: TOOL.shared, arguments: stray.arguments });
      return fail(`A call that was meant for one server's ${TOOL.shared} reached the other server.`, {
        evidence: [{ kind: 'text', label: `${stray.server} receives`, text }],
      });
    }
    if (SERVER_NAMES.every((name) => calls.some(({ server }) => server === name)))
      return pass(`Each server got its own call of ${TOOL.shared}.`);
    if (!SERVER_NAMES.every((name) => steps.some(({ server }) => server === name)))
      return skipped('The client did not use two servers.', 'Connect it to both probe servers.');
    return skipped(
      `The client did not call ${TOOL.shared} on both servers.`,
      'Does it offer both tools, or warn of the clash, rather than let one replace the other?',
    );
  },
};
