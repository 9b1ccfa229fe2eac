import { isObject } from '../base/json.js';
import { inspect } from '../client/inspect.js';
import type { Listing } from '../protocol/listing.js';
import { namedTools } from './config/named-tools.js';
import type { Target } from './config/resolve.js';
import type { Policy } from './config/schema.js';
import { undeclaredHandles } from './controls/handles/undeclared.js';
import { fits } from './controls/names.js';

/** Names in the configuration that match no tool: a misspelt one protects nothing. */
function unmatched(policy: Policy, { tools }: Listing): string[] {
  return namedTools(policy).filter((pattern) => !tools.some(({ name }) => fits(pattern, name)));
}

function missingArguments({ handles, tools: config }: Policy, { tools }: Listing): string[] {
  const declared = [
    ...Object.values(handles).flatMap(({ used, released }) => [...used, ...released]),
    ...Object.entries(config.rules).flatMap(([tool, rule]) =>
      Object.keys(rule.arguments).map((argument) => ({ tool, argument })),
    ),
  ];
  return declared.flatMap(({ tool, argument = '' }) => {
    const [first = ''] = argument.split(/[.[]/, 1);
    const schema = tools.find(({ name }) => name === tool)?.inputSchema;
    const properties = isObject(schema) ? schema.properties : undefined;
    return isObject(properties) && !Object.hasOwn(properties, first) ? `${tool}(${first})` : [];
  });
}

/** Lists the upstream's tools, and says where they and the configuration do not fit together. */
export async function survey(policy: Policy, target: Target, signal: AbortSignal): Promise<string[]> {
  const { listing } = await ('url' in target
    ? inspect(target.url, { credentials: target.headers, direct: true, signal })
    : inspect(target.launch, { signal }));
  const undeclared = listing.tools.flatMap((tool) => {
    const names = undeclaredHandles(policy, tool);
    return names.length > 0 ? `${tool.name}(${names.join(', ')})` : [];
  });
  const findings: [string, string[]][] = [
    [
      'These tools seem to take handles that are not declared under handles, so any user may pass any',
      undeclared,
    ],
    ['The configuration names tools that the upstream does not list', unmatched(policy, listing)],
    ['The configuration names arguments that these tools do not have', missingArguments(policy, listing)],
  ];
  return findings.flatMap(([text, names]) => (names.length > 0 ? `${text}: ${names.join(', ')}.` : []));
}
