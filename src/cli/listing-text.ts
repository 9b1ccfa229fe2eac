import colors from 'picocolors';
import { isObject } from '../base/json.js';
import { visible, visibleJson } from '../base/visible.js';
import type { Inspection } from '../client/inspect.js';
import type { Definition, ListKey } from '../protocol/listing.js';

const HEADINGS: Record<ListKey, string> = {
  tools: 'Tools',
  prompts: 'Prompts',
  resources: 'Resources',
  resourceTemplates: 'Resource templates',
};
const TRANSPORTS = { http: 'Streamable HTTP', sse: 'HTTP+SSE', stdio: 'stdio' };

/** A saved listing. One that was read only in part says so, so that a later scan cannot take it for whole. */
export function listingAsJson({ listing, revision, notes }: Inspection): string {
  const incomplete = notes.filter((note) => note.incomplete).map(({ message }) => message);
  return `${visibleJson({ protocolVersion: revision, ...listing, incomplete: incomplete.length > 0 ? incomplete : undefined })}\n`;
}

/** The listing for a person. Descriptions are whole, since that is where a server would hide something. */
export function renderListing({ listing, transport, revision }: Inspection): string {
  const { bold, dim } = colors.createColors(process.stdout.isTTY === true && colors.isColorSupported);
  const { name = 'Unnamed server', version = '' } = listing.serverInfo ?? {};
  const lines = [
    `${bold(visible(`${name} ${version}`.trim()))} ${dim(`(${TRANSPORTS[transport]}, revision ${visible(revision)})`)}`,
  ];
  if (listing.instructions) lines.push('', bold('Instructions'), indented(listing.instructions, '  '));
  for (const [key, heading] of Object.entries(HEADINGS) as [ListKey, string][]) {
    if (key === 'resourceTemplates' && listing[key].length === 0) continue;
    lines.push('', bold(`${heading} (${listing[key].length})`));
    for (const definition of listing[key]) {
      lines.push(`  ${bold(visible(definition.name))}${visible(signatureOf(definition))}`);
      if (typeof definition.description === 'string' && definition.description)
        lines.push(indented(definition.description, '    '));
    }
  }
  return `${lines.join('\n')}\n`;
}

function indented(text: string, indent: string): string {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => indent + visible(line.replaceAll('\t', '  ')))
    .join('\n');
}

function signatureOf({ inputSchema, arguments: promptArguments, uri, uriTemplate }: Definition): string {
  const address = uri ?? uriTemplate;
  if (typeof address === 'string') return `  ${address}`;
  const { properties, required } = isObject(inputSchema) ? inputSchema : ({} as Record<string, unknown>);
  const needed = new Set(Array.isArray(required) ? required : []);
  const parameters = Array.isArray(promptArguments)
    ? promptArguments
        .filter(isObject)
        .map(
          (argument) =>
            `${JSON.stringify(argument.name)?.replaceAll('"', '')}${argument.required ? '' : '?'}`,
        )
    : Object.keys(isObject(properties) ? properties : {}).map(
        (name) => `${name}${needed.has(name) ? '' : '?'}`,
      );
  return `(${parameters.join(', ')})`;
}
