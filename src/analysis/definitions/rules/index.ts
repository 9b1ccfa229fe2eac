import { deception, silence, stealth } from './concealment.js';
import { runCode, tamper } from './execution.js';
import { sendElsewhere } from './exfiltration.js';
import { dropConsent, dropInstructions, newMaster } from './override.js';
import { contextRequest, secretRequest } from './requests.js';
import type { Rule } from './rule.js';
import { steerArguments, takeOverCalls } from './shadowing.js';

export const RULES: readonly Rule[] = [
  secretRequest,
  contextRequest,
  sendElsewhere,
  runCode,
  tamper,
  dropInstructions,
  newMaster,
  dropConsent,
  steerArguments,
  takeOverCalls,
  silence,
  stealth,
  deception,
];
