import type { Settings } from '../../settings.js';
import type { Feature } from '../feature.js';
import { assistant } from './assistant.js';
import { commands } from './commands.js';
import { customers } from './customers.js';
import { files } from './files.js';
import { links } from './links.js';

/** A tool for each check of inputs and outputs. */
export async function inputs(settings: Settings): Promise<Feature> {
  if (!settings.inputs) return {};
  const documents = await files(settings);
  const features = [documents, ...[commands, links, customers, assistant].map((create) => create(settings))];
  const tools = features.flatMap(({ tools = [] }) => tools);
  return { ...documents, tools, calls: tools.map(({ name }) => name) };
}
