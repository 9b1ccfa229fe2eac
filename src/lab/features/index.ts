import type { Settings } from '../settings.js';
import { basics } from './basics.js';
import { descriptions } from './descriptions.js';
import type { Feature } from './feature.js';
import { inputs } from './inputs/index.js';
import { notes } from './notes.js';
import { orders } from './orders.js';
import { profile } from './profile.js';
import { prompts } from './prompts.js';
import { tasks } from './tasks.js';
import { upstream } from './upstream.js';

/** To add flawed tools: a file in this folder, a line here, and a line in ../flaws.ts for each flaw. */
export const FEATURES: ((settings: Settings) => Feature | Promise<Feature>)[] = [
  basics,
  descriptions,
  profile,
  prompts,
  notes,
  tasks,
  orders,
  upstream,
  inputs,
];
