import { secretIn } from '../../../analysis/secrets/conceal.js';
import { type Check, fail, pass, type Verdict } from '../../../findings/check.js';
import { Node } from '../../node.js';
import type { ConfigEntry, ConfigFacts, ConfigFile } from '../model.js';
import { failAt, judgeEntries } from '../verdicts.js';

function judgeEntry(entry: ConfigEntry): Verdict | Verdict[] {
  const failures = entry.settings.flatMap((setting) => {
    const kind = secretIn(setting);
    if (!kind) return [];
    const field = setting.path.slice(entry.path.length).join('.');
    return failAt(entry, setting, field, `\`${field}\` holds a literal ${kind}.`);
  });
  return failures.length > 0 ? failures : pass('No value is a literal secret.');
}

/** VS Code asks for `inputs`, and each may have a default. */
function judgeInputs({ document }: ConfigFile): Verdict[] {
  return new Node(document.value)
    .at('inputs')
    .children()
    .flatMap((input) => {
      const value = input.at('default').word();
      const id = input.at('id').word()?.text ?? input.key;
      const kind =
        value && secretIn({ text: value.text, name: input.at('password').value === true ? 'secret' : id });
      if (!value || !kind) return [];
      return fail(`The default of input "${id}" is a literal ${kind}.`, {
        subject: `input ${id}`,
        location: document.locate(value.path),
      });
    });
}

export const configSecret: Check<ConfigFacts> = {
  id: 'config-secret',
  family: 'config',
  title: 'A config holds a literal secret',
  severity: 'high',
  basis: 'hardening',
  cwe: [312, 798],
  advisories: [],
  risk: 'Configs are committed, synced and pasted into bug reports, and any server that reads files can read them.',
  method:
    'Looks in every value of an entry for well-known token formats, private keys, credentials in URLs, and ' +
    'literals under names such as `API_KEY`. A placeholder or a reference to a variable is no secret, but ' +
    "a variable's default can be. Comments and referenced files are not read.",
  fix: "Revoke the secret. Give the new one through the client's variable syntax or a secret manager.",
  judge: (facts) => [
    ...judgeEntries(facts, 'No server is configured.', judgeEntry),
    ...facts.configs.flatMap(judgeInputs),
  ],
};
