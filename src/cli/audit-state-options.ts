import type { Command } from 'commander';
import type { StateOptions } from '../audit/state/options.js';
import { BulwarkError } from '../base/errors.js';

export interface StateFlags {
  flows?: string;
  ownerId?: string;
  otherId?: string;
  writeHandles?: string;
}

export function addStateOptions(command: Command): void {
  command
    .option('--flows <file>', 'test the handle flows written in this file, and allow their tools')
    .option('--owner-id <id>', "the server's id for the owner, if the token does not say")
    .option('--other-id <id>', "the server's id for the second user")
    .option(
      '--write-handles <file>',
      "add the confirmed flows to the handles section of a guard's configuration",
    );
}

export async function readStateOptions({ flows, ownerId, otherId }: StateFlags): Promise<StateOptions> {
  if ((ownerId === undefined) !== (otherId === undefined) || (ownerId !== undefined && ownerId === otherId)) {
    throw new BulwarkError('bad-option', '--owner-id and --other-id go together, and must differ.');
  }
  const options: StateOptions = ownerId && otherId ? { userIds: { owner: ownerId, other: otherId } } : {};
  if (flows === undefined) return options;
  const [{ readTextFile }, { parseChecked }, { flowsFileSchema }] = await Promise.all([
    import('../base/files.js'),
    import('../analysis/checked-document.js'),
    import('../audit/state/flows/schema.js'),
  ]);
  return {
    ...options,
    flows: (await parseChecked(flows, await readTextFile(flows), flowsFileSchema)).value.flows,
  };
}
