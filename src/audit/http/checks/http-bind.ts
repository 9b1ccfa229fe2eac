import { fail, notApplicable, pass, skipped } from '../../../findings/check.js';
import { classifyHost } from '../../../net/address.js';
import type { AuditCheck } from '../../probe.js';
import { type BindFacts, bind } from '../probes/bind.js';

const WILDCARDS = new Set(['0.0.0.0', '::']);

export const httpBind: AuditCheck<BindFacts> = {
  id: 'http-bind',
  family: 'http',
  title: 'A local server listens on the network',
  severity: 'high',
  basis: 'should',
  spec: 'Transports, Security',
  cwe: [1327],
  advisories: [],
  risk: 'A server that was meant for this machine can be used by everyone on the same network.',
  method:
    "For a target on loopback, reads this machine's socket table and sends nothing. It cannot see firewalls. The failure is low where a token is needed.",
  fix: 'Listen on 127.0.0.1. Most frameworks take every interface when no address is given. With Docker, publish the port as 127.0.0.1:PORT:PORT.',
  probe: bind,
  judge({ addresses, port, open }) {
    if (!addresses) return notApplicable('The server is not a local one.');
    if (addresses.length === 0) {
      return skipped(
        `The socket table shows no listener on port ${port}, so the port is forwarded.`,
        'Run the audit on the machine or in the container of the server.',
      );
    }
    const exposed = addresses.find(
      (address) => WILDCARDS.has(address) || classifyHost(address) !== 'loopback',
    );
    if (!exposed) return pass(`Port ${port} listens on loopback only (${addresses.join(', ')}).`);
    const message = `Port ${port} listens on ${WILDCARDS.has(exposed) ? `every interface (${exposed})` : exposed}`;
    return open ? fail(`${message}, and needs no token.`) : fail(`${message}.`, { severity: 'low' });
  },
};
