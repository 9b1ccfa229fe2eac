import type { ClientCheck } from './check.js';
import { clientAuthUrl } from './checks/client-auth-url.js';
import { clientElicitationApproval } from './checks/client-elicitation-approval.js';
import { clientElicitationUrl } from './checks/client-elicitation-url.js';
import { clientIssuer } from './checks/client-issuer.js';
import { clientNameCollision } from './checks/client-name-collision.js';
import { clientPkce } from './checks/client-pkce.js';
import { clientQueryToken } from './checks/client-query-token.js';
import { clientRequestState } from './checks/client-request-state.js';
import { clientResource } from './checks/client-resource.js';
import { clientRoots } from './checks/client-roots.js';
import { clientSamplingApproval } from './checks/client-sampling-approval.js';
import { clientSamplingContext } from './checks/client-sampling-context.js';
import { clientToolChanged } from './checks/client-tool-changed.js';

export const CLIENT_CHECKS: readonly ClientCheck[] = [
  clientRoots,
  clientSamplingApproval,
  clientSamplingContext,
  clientElicitationApproval,
  clientElicitationUrl,
  clientRequestState,
  clientNameCollision,
  clientToolChanged,
  clientQueryToken,
  clientPkce,
  clientResource,
  clientIssuer,
  clientAuthUrl,
];
