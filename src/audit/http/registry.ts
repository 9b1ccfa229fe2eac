import type { AuditCheck } from '../probe.js';
import { httpBind } from './checks/http-bind.js';
import { httpBodyLimit } from './checks/http-body-limit.js';
import { httpContentType } from './checks/http-content-type.js';
import { httpCors } from './checks/http-cors.js';
import { httpDnsRebinding } from './checks/http-dns-rebinding.js';
import { httpErrorLeak } from './checks/http-error-leak.js';
import { httpFraming } from './checks/http-framing.js';
import { httpHeaderMismatch } from './checks/http-header-mismatch.js';
import { httpOrigin } from './checks/http-origin.js';
import { httpRateLimit } from './checks/http-rate-limit.js';
import { httpTls } from './checks/http-tls.js';

export const HTTP_CHECKS: AuditCheck[] = [
  httpDnsRebinding,
  httpOrigin,
  httpCors,
  httpContentType,
  httpHeaderMismatch,
  httpBind,
  httpTls,
  httpErrorLeak,
  httpBodyLimit,
  httpFraming,
  httpRateLimit,
];
