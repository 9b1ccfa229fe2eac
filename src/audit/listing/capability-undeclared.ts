import { fail, pass } from '../../findings/check.js';
import { LISTS } from '../../protocol/listing.js';
import type { AuditCheck } from '../probe.js';

interface Facts {
  /** Lists that have entries although their capability is not declared. */
  offered: string[];
  /** Requests that the server made of a client that had not declared them. */
  asked: string[];
}

export const capabilityUndeclared: AuditCheck<Facts> = {
  id: 'capability-undeclared',
  family: 'definitions',
  title: 'The server uses a capability that was not declared',
  severity: 'medium',
  basis: 'must',
  spec: 'Lifecycle, Operation',
  cwe: [912],
  advisories: [],
  risk: 'Reviews and client policies go by what each side declares. What is offered or asked for outside that escapes them.',
  method:
    'Asks for tools, prompts and resources whether or not they are declared, which is low. Throughout the audit it also watches for sampling, elicitation and roots requests to a client that declared none. Those usually need a tool allowed with --call.',
  fix: "Declare everything that the server offers, and read the client's capabilities before you ask it for anything.",
  probe: {
    // After the tool calls, during which a server does most of its asking.
    stage: 'sampling',
    run: async ({ run, listing }) => ({
      offered: LISTS.filter(
        ({ key, capability }) => listing[key].length > 0 && listing.capabilities?.[capability] === undefined,
      ).map(({ key }) => key),
      asked: [...run.undeclaredRequests],
    }),
  },
  judge({ offered, asked }) {
    const failures = [
      ...asked.map((method) =>
        fail(`The server sent ${method} to a client that had not declared it.`, { subject: method }),
      ),
      ...offered.map((key) =>
        fail(`The server lists ${key} without declaring them.`, { subject: key, severity: 'low' }),
      ),
    ];
    return failures.length > 0
      ? failures
      : pass('The server declares what it lists, and asked for nothing undeclared during the audit.');
  },
};
