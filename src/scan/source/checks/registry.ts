import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { sourceHandleOwner } from './source-handle-owner.js';
import { sourceJoinedKey } from './source-joined-key.js';
import { sourceOpenBind } from './source-open-bind.js';
import { sourcePath } from './source-path.js';
import { sourcePredictableId } from './source-predictable-id.js';
import { sourceQuery } from './source-query.js';
import { sourceSessionOwner } from './source-session-owner.js';
import { sourceSessionUnbounded } from './source-session-unbounded.js';
import { sourceSharedServer } from './source-shared-server.js';
import { sourceShell } from './source-shell.js';
import { sourceTokenPassthrough } from './source-token-passthrough.js';
import { sourceUrl } from './source-url.js';

export const CODE_CHECKS: readonly Check<CodeFacts>[] = [
  sourcePredictableId,
  sourceHandleOwner,
  sourceJoinedKey,
  sourceSessionOwner,
  sourceSessionUnbounded,
  sourceSharedServer,
  sourceTokenPassthrough,
  sourceOpenBind,
  sourceShell,
  sourcePath,
  sourceQuery,
  sourceUrl,
];
