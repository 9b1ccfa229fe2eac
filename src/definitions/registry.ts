import type { Check } from '../findings/check.js';
import { toolHiddenText } from './checks/tool-hidden-text.js';
import { toolNameCollision } from './checks/tool-name-collision.js';
import { toolPoisoning } from './checks/tool-poisoning.js';
import { toolShadowing } from './checks/tool-shadowing.js';
import { toolToxicFlow } from './checks/tool-toxic-flow.js';
import type { DefinitionFacts } from './facts.js';

export const DEFINITION_CHECKS: Check<DefinitionFacts>[] = [
  toolPoisoning,
  toolHiddenText,
  toolShadowing,
  toolNameCollision,
  toolToxicFlow,
];
