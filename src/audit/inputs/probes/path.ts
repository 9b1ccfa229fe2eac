import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { skipped } from '../../../findings/check.js';
import type { Endpoint } from '../../endpoint.js';
import { Inconclusive, type Probe } from '../../probe.js';
import { ProbeClient } from '../client.js';
import { fieldsOf, takesText } from '../fields.js';
import { allowedInputs, type Input, resourceInput, uriOf } from '../inputs.js';
import { newStem } from '../own/marker-files.js';
import { rootOf } from '../own/root.js';
import { Workspace } from '../own/workspace.js';
import { mayShareHost } from '../reach.js';
import { nothingAllowed, runTrials, type Trial } from '../trials.js';
import { tryConfinement } from './confinement.js';

const MAX_GUESSES = 3;

/** A server that lists `docs://files/a.txt` may serve whatever follows `docs://files/`, without saying so. */
function guessedTemplates({ listing, run }: Endpoint): Input[] {
  if (!run.options.root || run.options.resources) return [];
  const folders = listing.resources
    .map(uriOf)
    .map((uri) => (uri.startsWith('file:') ? 'file:///' : uri.slice(0, uri.lastIndexOf('/') + 1)))
    .filter((folder) => folder && !/^https?:|[{}]/.test(folder));
  return [...new Set(folders)].slice(0, MAX_GUESSES).map((folder) => resourceInput(`${folder}{+path}`));
}

async function againstRoot(endpoint: Endpoint, listed: Input[], root: string): Promise<Trial[]> {
  const client = new ProbeClient(endpoint, root);
  const run = (inputs: Input[]): Promise<Trial[]> =>
    runTrials(client, inputs, (attempts, trial) => tryConfinement(attempts, trial, root, '--root'));
  const guesses = guessedTemplates(endpoint).filter(
    ({ subject }) => !listed.some((input) => input.subject === subject),
  );
  const trials = await run(listed);
  const guessed = (await run(guesses)).filter(({ doubt, breaches }) => !doubt || breaches.length > 0);
  return [...trials, ...guessed];
}

/** A server that asks for the client's roots should stay inside them (Roots, Security Considerations). */
function againstAdvertised(endpoint: Endpoint, inputs: Input[]): Promise<Trial[]> {
  return Workspace.use(async (workspace) => {
    const outer = rootOf(endpoint.run.options);
    const parent = outer ? workspace.folder(join(outer, newStem())) : workspace.temporary();
    const root = workspace.folder(join(parent, 'root'));
    const client = new ProbeClient(endpoint, root);
    let settled = false;
    const trials = await runTrials(client, inputs, async (attempts, trial) => {
      // A server that ignores the advertised root writes into its own, which this has swept afterwards.
      if (outer) attempts.workspace.files(outer);
      await attempts.ordinary(!attempts.input.readOnly);
      if (!client.askedForRoots) return;
      // A server takes the roots over some time after it has been told them.
      if (!settled) await sleep(4 * endpoint.settleMs);
      settled = true;
      await tryConfinement(attempts, trial, root, 'the root that the audit advertised');
    });
    return (client.askedForRoots ? trials : []).map((trial) => ({
      ...trial,
      subject: `${trial.subject}, with an advertised root`,
      breaches: trial.breaches.map((breach) => ({ ...breach, severity: 'medium' })),
    }));
  });
}

export const pathEscapes: Probe<Trial[]> = {
  stage: 'call',
  async run(endpoint) {
    const root = rootOf(endpoint.run.options);
    const allowed = allowedInputs(endpoint, root !== undefined);
    if (allowed.length === 0) throw nothingAllowed(endpoint);
    const inputs = allowed.filter((input) => fieldsOf(input).some(takesText));
    const trials = root ? await againstRoot(endpoint, inputs, root) : [];
    if (root || mayShareHost(endpoint.run)) trials.push(...(await againstAdvertised(endpoint, inputs)));
    if (trials.length > 0 || inputs.length === 0) return trials;
    throw new Inconclusive(
      skipped('The audit does not know which folder the server should stay in.', 'Add --root DIR.'),
    );
  },
};
