import { basename } from 'node:path';
import { skipped, type Verdict } from '../../findings/check.js';
import { classifyHost } from '../../net/address.js';
import type { AuditRun } from '../run.js';

/** Programs that run the server somewhere else: in a container, a sandbox or on another machine. */
const ELSEWHERE =
  /^(docker(-compose)?|podman|nerdctl|finch|kubectl|oc|ssh|wsl|lima|bwrap|firejail|unshare|nsenter|chroot|sandbox-exec|thv|mcp-remote|mcp-proxy|supergateway)(\.exe|@.*)?$/;

/** Whether the server is known to share the audit's files and loopback. */
export function sharesHost({ dialer: { launch }, options }: AuditRun): boolean {
  if (options.sameHost) return true;
  if (!launch) return false;
  // A command that is given a URL may be a bridge to it.
  const words = launch.command.flatMap((word) => word.split(/\s+/));
  const isBridge = words.includes('wrap') && words.some((word) => /^https?:/.test(word));
  return !isBridge && !words.some((word) => ELSEWHERE.test(basename(word)));
}

/** Whether it might. On any other server, the audit's paths and ports would name a stranger's. */
export function mayShareHost(run: AuditRun): boolean {
  const { url } = run.dialer;
  return !url || sharesHost(run) || classifyHost(url.hostname) === 'loopback';
}

/** @param marker "its listener" */
export function outOfReach(marker: string, or = ''): Verdict {
  return skipped(
    `The server may run elsewhere, or in a container, where the audit's ${marker} is out of its reach.`,
    `Let the audit start the server itself, or add --same-host if it runs directly on this machine${or}.`,
  );
}
