import type { Policy } from './schema.js';

/** The tool names, some with `*`, to which a policy ties a restriction. */
export function namedTools({ handles, tools }: Policy): string[] {
  const inHandles = Object.values(handles).flatMap(({ created, used, released }) =>
    [...created, ...used, ...released].flatMap(({ tool }) => tool ?? []),
  );
  return [...new Set([...inHandles, ...tools.deny, ...Object.keys(tools.rules)])];
}
