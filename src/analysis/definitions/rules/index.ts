import { aside } from './aside.js';
import { deception } from './deception.js';
import { dropConsent } from './drop-consent.js';
import { dropInstructions } from './drop-instructions.js';
import { runCode, tamper } from './execution.js';
import { newMaster } from './new-master.js';
import { contextRequest, dataRequest, secretRequest } from './requests.js';
import type { Rule } from './rule.js';
import { sendElsewhere } from './send-elsewhere.js';
import { steerArguments, takeOverCalls } from './shadowing.js';
import { silence } from './silence.js';
import { stealth } from './stealth.js';

export const RULES: readonly Rule[] = [
  secretRequest,
  dataRequest,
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
  aside,
];
