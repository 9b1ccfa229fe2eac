import { skeleton } from '../../analysis/unicode/confusables.js';
import { type Check, fail, notApplicable, pass, type Verdict } from '../../findings/check.js';
import type { Severity } from '../../findings/result.js';
import { type DefinitionFacts, type ListedServer, serversByClient } from '../facts.js';

interface Named {
  server: ListedServer;
  name: string;
  index: number;
}

const spelling = (name: string): string => name.toLowerCase().replace(/[-_. ]/g, '');

function likeness(tool: Named, earlier: Named): { severity: Severity; relation: string } {
  if (spelling(tool.name) !== spelling(earlier.name))
    return { severity: 'high', relation: 'is spelled differently but looks like' };
  if (tool.name !== earlier.name)
    return { severity: 'low', relation: 'differs only in case or separators from' };
  // Honest servers share names such as `search`, which matters only once one model sees both.
  const together = tool.server === earlier.server || tool.server.client !== undefined;
  return { severity: together ? 'medium' : 'low', relation: 'is the same as' };
}

function collision(tool: Named, earlier: Named): Verdict {
  const { severity, relation } = likeness(tool, earlier);
  const owner = tool.server === earlier.server ? 'the same server' : `server ${earlier.server.name}`;
  return fail(`The name ${relation} that of tool ${earlier.name} of ${owner}.`, {
    severity,
    server: tool.server.name,
    subject: `tool ${tool.name}`,
    evidence: [earlier, tool].map(({ server, name }) => ({ kind: 'text', label: server.name, text: name })),
    location: tool.server.locate?.(['tools', tool.index, 'name']),
  });
}

function collisionsAmong(servers: readonly ListedServer[]): Verdict[] {
  const first = new Map<string, Named>();
  return servers.flatMap((server) => {
    const own = new Map<string, Named>();
    return server.listing.tools.flatMap(({ name }, index) => {
      const tool = { server, name, index };
      const key = spelling(skeleton(name));
      const earlier = own.get(name) ?? first.get(key);
      own.set(name, tool);
      if (earlier) return collision(tool, earlier);
      first.set(key, tool);
      return [];
    });
  });
}

export const toolNameCollision: Check<DefinitionFacts> = {
  id: 'tool-name-collision',
  family: 'definitions',
  title: 'Two tools have the same or a confusable name',
  severity: 'medium',
  basis: 'hardening',
  cwe: [694, 1007],
  advisories: [],
  risk: 'A call, or an approval, that was meant for a trusted tool can go to its twin.',
  method:
    'Compares tool names within a server and among the servers of one client. Names that only look alike ' +
    '(Unicode confusables, `rn` for `m`, `1` for `l`) are `high`. Equal names are `medium`, or `low` where ' +
    'it is not known that one client loads both servers.',
  fix: 'Rename one tool, or let `mcp-bulwark wrap` put a prefix on the names of one server.',
  judge(facts) {
    if (facts.servers.every(({ listing }) => listing.tools.length === 0))
      return notApplicable('There are no tools to compare.');
    const failures = serversByClient(facts).flatMap(collisionsAmong);
    return failures.length > 0 ? failures : pass('No two tool names are equal or look alike.');
  },
};
