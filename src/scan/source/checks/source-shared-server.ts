import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { type Call, codeAround } from '../flow/frame.js';
import { isRequestHandler } from '../flow/handlers.js';
import { dotted } from '../syntax/node.js';
import { type Finding, judgeHttp } from './findings.js';

const TRANSPORT = /(StreamableHTTP(Server)?|SSEServer)Transport\(\)$/;

/** The handler refuses a second client, or ends the first one's connection. */
const ONE_AT_A_TIME =
  /\b409\b|already (connected|active|in use)|await [\w.]*server\.close\(\)[\s\S]*\.connect\(/i;

function flawOf({ method, receiver, args: [transport], file }: Call): string | undefined {
  if (method === 'connect' && !transport?.shared && TRANSPORT.test(transport?.ref ?? ''))
    return "is connected to each session's transport, so one client can get another's replies";
  const isOne = method === 'handleRequest' && TRANSPORT.test(receiver.ref ?? '');
  return isOne && file.mentions('sessionIdGenerator: undefined')
    ? "handles every client's requests, so equal request ids cross their replies"
    : undefined;
}

export const sourceSharedServer: Check<CodeFacts> = {
  id: 'source-shared-server',
  family: 'source',
  title: 'One server object is shared between sessions',
  severity: 'high',
  basis: 'hardening',
  cwe: [362, 488],
  advisories: ['CVE-2026-25536'],
  risk: "In the TypeScript SDK a server talks to one transport. Before 1.26.0 a second client takes over the first one's replies, and from then on the second connection fails.",
  method:
    "In TypeScript and JavaScript, finds a request handler that connects a new HTTP transport to a server made outside it, or that uses one stateless transport for all. The other languages' SDKs are built to share a server.",
  fix: 'Make a new server and a new transport for each session, or for each request if the server is stateless.',
  judge(facts) {
    const findings = facts.flow.calls.flatMap((step): Finding[] => {
      const { node } = step.run.entry;
      const flaw = step.receiver.shared && node.kind === 'function' && isRequestHandler(node) && flawOf(step);
      const about = step.node.callee.kind === 'member' ? dotted(step.node.callee.object) : '';
      // In a method that the handler calls, `this` may be an object of the session.
      const isSure = step.within === node || !about.startsWith('this');
      if (!flaw || ONE_AT_A_TIME.test(codeAround(step))) return [];
      return about && isSure ? [{ step, about, message: `The one object \`${about}\` ${flaw}.` }] : [];
    });
    return judgeHttp(facts, findings, 'No server object was seen to be shared between sessions.');
  },
};
