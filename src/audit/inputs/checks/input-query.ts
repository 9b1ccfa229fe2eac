import type { AuditCheck } from '../../probe.js';
import { querySyntax } from '../probes/query.js';
import { judgeTrials, type Trial } from '../trials.js';

export const inputQuery: AuditCheck<Trial[]> = {
  id: 'input-query',
  family: 'inputs',
  title: 'An argument is read as SQL or LDAP syntax',
  severity: 'high',
  basis: 'must',
  spec: 'Tools, Security Considerations',
  cwe: [89, 90],
  advisories: [],
  risk: "Whoever steers the model can rewrite the query, and read or change whatever the server's database account can.",
  method:
    'Sends a value, the value with a broken quote, and a spelling that the query language reads as the same value. It fails if the broken one changes the answer and the equivalent one does not, twice over. It never widens a condition, cuts a statement short or adds one.',
  fix: 'Bind values as parameters, pick column names from a fixed list, and escape LDAP values as RFC 4515 says.',
  probe: querySyntax,
  judge: (trials) => judgeTrials(trials, (fields) => `SQL and LDAP syntax was not interpreted in ${fields}.`),
};
