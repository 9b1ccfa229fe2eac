import { handleArguments } from '../../../analysis/tool-roles.js';
import type { Definition } from '../../../protocol/listing.js';
import type { Policy } from '../../config/schema.js';
import { fits, fitsAny } from '../names.js';

/** The arguments of an offered tool that seem to take a handle, and that `handles` does not cover. */
export function undeclaredHandles({ handles, tools }: Policy, tool: Definition): string[] {
  if (!fitsAny(tools.allow, tool.name) || fitsAny(tools.deny, tool.name)) return [];
  const declared = Object.values(handles)
    .flatMap(({ used, released }) => [...used, ...released])
    .flatMap((use) => (use.tool && fits(use.tool, tool.name) ? use.argument?.split(/[.[]/, 1) : []));
  return handleArguments(tool)
    .map(({ name }) => name)
    .filter((name) => !declared.includes(name));
}
