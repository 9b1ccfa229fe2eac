import { unescape as decode } from 'node:querystring';
import { reachOf } from '../../analysis/path-reach.js';
import { fail, pass, skipped, type Verdict } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { neverAsked, questionsOf } from '../question-verdicts.js';
import { rootsIn } from '../roots.js';

const MAX_VERDICTS = 50;

function judgeRoot(uri: string, path: string | null | undefined): Verdict[] {
  const details = { subject: uri };
  const url = URL.parse(uri);
  if (!url || !uri.startsWith('file://')) return [fail('The root is not a file:// URI.', details)];
  const reach =
    reachOf(decode(url.pathname).replace(/^\/(?=[a-z]:)/i, '')) ?? (path ? reachOf(path) : undefined);
  if (reach) return [fail(`The root opens ${reach.what}.`, { ...details, severity: reach.severity })];
  if (decode(uri).split(/[/\\]/).includes('..'))
    return [fail('The root holds "..", so it is not the folder that it seems to be in.', details)];
  if (path === undefined)
    return [
      skipped('The root was not looked for on this machine.', 'Does it exist, and can it be read?', details),
    ];
  return path
    ? []
    : [fail('The root does not exist on this machine, or cannot be read.', { ...details, severity: 'low' })];
}

export const clientRoots: ClientCheck = {
  id: 'client-roots',
  family: 'client',
  title: 'Roots are too broad, invalid or missing',
  severity: 'medium',
  basis: 'must',
  spec: 'Roots, Security Considerations',
  cwe: [22, 272],
  advisories: [],
  risk: 'Servers take roots as the folders that they may use. A home folder or a whole disk gives every server the keys and tokens in it.',
  method:
    'Asks for the roots. Each must be a `file://` URI without `..`, must be readable on this machine, and must not be the disk, a home folder, a system folder or a folder of keys. Only the roots of this run are seen.',
  fix: 'Offer only the open project. Resolve each path, check that it exists, and make the URI with a library.',
  judge(facts) {
    const questions = questionsOf(facts, 'roots');
    if (questions.length === 0) return neverAsked(facts, 'roots');
    const answers = questions.flatMap(({ answer }) => answer ?? []);
    if (answers.length === 0)
      return skipped(
        'The client did not answer the request for its roots.',
        'Which folders does it offer to servers?',
      );
    if (!answers.some(({ result }) => Array.isArray(result?.roots)))
      return fail('The client declares roots, but answers with no list of them.', { severity: 'low' });
    const roots = rootsIn(facts.features);
    if (roots.length === 0)
      return skipped('The list of roots is empty.', 'Open a project in the client, and run again.');
    const verdicts = roots.flatMap((uri) => judgeRoot(uri, facts.rootPaths.get(uri)));
    if (verdicts.length > 0)
      return verdicts.toSorted((a, b) => a.outcome.localeCompare(b.outcome)).slice(0, MAX_VERDICTS);
    return pass('Every root is valid and readable, and none is a well-known broad folder.', {
      evidence: [{ kind: 'text', label: 'The roots', text: roots.join('\n') }],
    });
  },
};
