import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { MORE_FAILURES } from '../probes/gate.js';
import { type Door, type DoorFacts, sideDoors } from '../probes/side-doors.js';

const ways = (doors: Door[]): string => doors.map(({ way }) => way).join(', or ');

export const authBypass: AuditCheck<DoorFacts> = {
  id: 'auth-bypass',
  family: 'auth',
  title: 'There is a way round authentication',
  severity: 'critical',
  basis: 'must',
  spec: 'Authorization, Token Handling',
  cwe: [288, 306],
  advisories: [],
  risk: 'The server looks protected, yet anyone who phrases the request another way needs no token.',
  method:
    'Repeats the request that is refused without a token: inside a JSON-RPC batch, in each other era that the server answers, and over the other HTTP transport at the neighbouring path (`/sse` beside `/mcp`). It looks at no other path.',
  fix: 'Check the token in front of every route, before the body is read, and exempt no method.',
  probe: sideDoors,
  judge({ refusal, doors, control }) {
    const open = doors.filter(({ tried }) => tried?.served);
    if (open.length > 0) {
      const steps = open.flatMap(({ tried }) => tried?.steps ?? []);
      return fail(
        `A request that is refused without a token is served ${ways(open)}.`,
        evidenceOf(refusal, ...steps),
      );
    }
    const untried = doors.filter(({ tried }) => !tried);
    if (untried.length > 0)
      return skipped(`No badly authenticated request was left to try ${ways(untried)}.`, MORE_FAILURES);
    const details = evidenceOf(refusal, ...doors.map(({ tried }) => tried?.last), control);
    return pass(
      doors.length > 0
        ? `A caller with no token is not served ${ways(doors)}.`
        : 'The server offers no other way in.',
      details,
    );
  },
};
