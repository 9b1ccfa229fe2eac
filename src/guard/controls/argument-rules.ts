import type { ArgumentRule, ToolsConfig } from '../config/tools.js';
import type { Control } from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';
import { byName } from './names.js';
import { staysInside } from './path-rule.js';
import { rulesByName } from './tools.js';
import { isAllowedUrl } from './url-rule.js';
import { ValuePath } from './value-path.js';

/** Each value costs a look at the disk or at DNS. */
const MAX_VALUES = 1000;

async function obeys(rule: ArgumentRule, path: ValuePath, args: unknown): Promise<boolean> {
  const found = path.findEach(args);
  if (!found || found.length > MAX_VALUES) return false;
  for (const { value } of found) {
    if (typeof value !== 'string') return false;
    if (!(await (rule.roots ? staysInside(rule.roots, value) : isAllowedUrl(rule, value)))) return false;
  }
  return true;
}

function refusalFor({ roots }: ArgumentRule, { text }: ValuePath): Refusal {
  return roots
    ? new Refusal('path-outside-roots', `${text} has to be an absolute path inside ${roots.join(' or ')}.`)
    : new Refusal('url-not-allowed', `${text} is not a URL that this tool may reach.`);
}

/** Keeps paths inside roots, and URLs to allowed hosts and address classes. */
export function argumentRules(config: ToolsConfig): Control {
  const rulesOf = rulesByName(config);
  const checksOf = byName((name) =>
    rulesOf(name).flatMap((rule) =>
      Object.entries(rule.arguments).map(([path, rule]) => ({ path: new ValuePath(path), rule })),
    ),
  );
  const firstBroken = async (name: string, args: unknown): Promise<Refusal | undefined> => {
    for (const { path, rule } of checksOf(name))
      if (!(await obeys(rule, path, args))) return refusalFor(rule, path);
    return undefined;
  };
  return {
    fromClient({ method, params: { name, arguments: args } }) {
      const governed = method === 'tools/call' && typeof name === 'string' && checksOf(name).length > 0;
      return governed ? firstBroken(name, args) : undefined;
    },
  };
}
