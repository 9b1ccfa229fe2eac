import { type Reach, reachOf } from '../../analysis/definitions/reach.js';
import { type Check, fail, notApplicable, pass, type Verdict } from '../../findings/check.js';
import type { Evidence } from '../../findings/evidence.js';
import { type DefinitionFacts, type ListedServer, serversByClient } from '../facts.js';

const LEGS: readonly { reach: Reach; label: string }[] = [
  { reach: 'untrusted-input', label: 'Reads text that strangers write' },
  { reach: 'private-data', label: 'Reads private data' },
  { reach: 'way-out', label: 'Can send data out' },
];
const SHOWN = 5;

function flowAmong(servers: readonly ListedServer[]): Verdict[] {
  const tools = servers.flatMap((server) =>
    server.listing.tools.map((tool, index) => ({ server, index, name: tool.name, reach: reachOf(tool) })),
  );
  const legs = LEGS.map(({ reach, label }) => ({
    label,
    able: tools.filter((t) => t.reach.includes(reach)),
  }));
  const exit = legs.at(-1)?.able[0];
  if (!exit || legs.some(({ able }) => able.length === 0)) return [];
  const evidence = legs.map(({ label, able }): Evidence => {
    const names = able.slice(0, SHOWN).map(({ server, name }) => `${name} (${server.name})`);
    if (able.length > SHOWN) names.push(`and ${able.length - SHOWN} more`);
    return { kind: 'text', label, text: names.join(', ') };
  });
  return [
    fail("Together, these tools let a model read a stranger's text, read private data and send it out.", {
      server: exit.server.name,
      subject: exit.server.client ?? 'tools',
      evidence,
      location: exit.server.locate?.(['tools', exit.index, 'name']),
    }),
  ];
}

export const toolToxicFlow: Check<DefinitionFacts> = {
  id: 'tool-toxic-flow',
  family: 'definitions',
  title: 'One client has untrusted input, private data and a way out',
  severity: 'low',
  basis: 'hardening',
  cwe: [1427, 200],
  advisories: [],
  risk:
    'Each tool may be honest, yet an instruction planted in a page, a mail or an issue can have the model ' +
    'read private data and send it to its author.',
  method:
    'Sorts the tools of one client by their English names, first sentences and annotations, and reports ' +
    'when all three abilities are present. It shows that a path exists, not that anyone uses it.',
  fix: 'Keep one of the three abilities out of the client, or require approval for the tools that send data out.',
  judge(facts) {
    if (facts.servers.every(({ listing }) => listing.tools.length === 0))
      return notApplicable('There are no tools to combine.');
    const failures = serversByClient(facts).flatMap(flowAmong);
    return failures.length > 0
      ? failures
      : pass('The listed tools do not combine untrusted input, private data and a way out.');
  },
};
