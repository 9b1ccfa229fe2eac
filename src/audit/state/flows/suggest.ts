import { quote } from 'shell-quote';
import { likelyFlows, roleOf } from '../../../analysis/tool-roles.js';
import { notApplicable, skipped, type Verdict } from '../../../findings/check.js';
import type { Definition } from '../../../protocol/listing.js';
import { openSlots, takesMarker } from '../../markers.js';

const MAX_SUGGESTIONS = 3;

/** With no flow to test: names the tools that seem to form one, and the command that would test them. */
export function suggestFlows(tools: readonly Definition[], url: URL): Verdict {
  if (tools.length === 0) return notApplicable('The server has no tools.');
  const flows = likelyFlows(tools)
    .map(({ creator, users }) => {
      const first = (role: string): Definition[] => users.filter((tool) => roleOf(tool) === role).slice(0, 1);
      const readers = first('reads');
      const isEnough = readers.length > 0 && openSlots({ tool: creator, given: {} }).some(takesMarker);
      return [creator, ...(isEnough ? [] : first('writes')), ...readers].map(({ name }) => name);
    })
    .filter((names) => names.length > 1)
    .slice(0, MAX_SUGGESTIONS);
  if (flows.length === 0) {
    return skipped(
      'No allowed tools hand out and take a handle, and no others look as if they do.',
      'If one tool hands out a handle that another takes, add --call CREATE --call READ.',
    );
  }
  const pairs = flows.map(
    ([creator, ...users]) => `${creator} seems to hand out a handle for ${users.join(' and ')}`,
  );
  const flags = [...new Set(flows.flat())].map((name) => `--call ${quote([name])}`).join(' ');
  const target = /^[\w:/.[\]-]+$/.test(url.href) ? url.href : `'${url.href.replaceAll("'", '%27')}'`;
  return skipped(
    `${pairs.join('; ')}.`,
    `This tests them, and leaves test data behind: mcp-bulwark audit ${flags} ${target}`,
  );
}
