import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import type { Call } from '../flow/frame.js';
import { type Origin, outlineOf, type Value } from '../flow/value.js';
import type { Language } from '../syntax/languages.js';
import { type Finding, judgeHandlers } from './findings.js';
import { uncheckedIn } from './injection.js';

const FETCHES: Record<Language, RegExp> = {
  javascript:
    /^((globalThis\.|undici\.|node-)?fetch|(axios|got|ky|https?|undici)(\.(get|post|put|patch|delete|head|request))?)$/,
  python:
    /^(requests|httpx|aiohttp)(\.(\w*Client|\w*Session)\(\))?\.(get|post|put|patch|delete|head|request|stream)$|^urllib\.request\.(urlopen|urlretrieve|Request)$/,
  go: /^net\/http\.((DefaultClient\.|Client\(\)\.)?(Get|Post|Head)|NewRequest(WithContext)?)$/,
  ruby: /^(Net\.HTTP(\.(get|get_response|post|post_form|start|new))?|URI\.open|(HTTParty|Faraday|RestClient|HTTP)\.(get|post))$/,
  csharp:
    /\.(Get(String|Stream|ByteArray|FromJson)|Post(AsJson)?)Async$|(http|client)\w*(\(\))?\.GetAsync$|^HttpRequestMessage$/i,
};
/** A client that was made elsewhere. It may have a base URL, so the argument must be named as a URL. */
const CLIENT = /(client|session|http)\.(get|post|head|request)$/i;
const URL_NAME = /ur[li]|link|webhook/i;

/** Ruby's open-uri. */
const OPENS_ITSELF = /^URI(\.parse)?\(\)\.(open|read)$/;
const BASE_URL = /base_?(ur[li]|address)/i;

export function fetches({ file, callee }: Call): boolean {
  return FETCHES[file.language].test(callee) || OPENS_ITSELF.test(callee);
}

function urlOf({ args, options, method, callee, receiver }: Call): Value | undefined {
  if (OPENS_ITSELF.test(callee)) return receiver;
  const position =
    method === 'NewRequestWithContext'
      ? 2
      : /^(NewRequest|HttpRequestMessage|request|stream)$/.test(method) && args.length > 1 && !args[1]?.fields
        ? 1
        : 0;
  // After a URL, a record is the body.
  return args[position]?.fields?.get('url') ?? args[position] ?? options.get('url');
}

/** Only an argument at the start of a URL, or right after its scheme, chooses the host. */
function choosesHost({ pieces }: Value, argument: Origin): boolean {
  return /^(\w+:\/\/)?$/.test(outlineOf(pieces.slice(0, pieces.indexOf(argument))));
}

export const sourceUrl: Check<CodeFacts> = {
  id: 'source-url',
  family: 'source',
  title: 'A tool argument chooses the host that the server fetches',
  severity: 'medium',
  basis: 'hardening',
  cwe: [918],
  advisories: [],
  risk: "A caller makes the server fetch from its own machine, its private network or its cloud's metadata service, and reads the answer.",
  method:
    'Follows each text argument to an HTTP request whose host it decides. An argument in the path or the query of a fixed host is not reported. Redirects are not seen: `input-url` tests for them.',
  fix: 'Allow a list of hosts, or resolve the name and refuse private addresses, on every redirect too.',
  judge(facts) {
    const hasBase = (): boolean => facts.files.some((file) => file.mentions(BASE_URL));
    const findings = facts.flow.calls.flatMap((step): Finding[] => {
      const isKnown = fetches(step);
      const url = isKnown || CLIENT.test(step.callee) ? urlOf(step) : undefined;
      const [argument] = uncheckedIn(facts, step, url, 'url');
      if (!url || !argument || !choosesHost(url, argument)) return [];
      const about = argument.label;
      const mayHaveBase = !isKnown || (/(Client|Session)\(\)\.|Async$/.test(step.callee) && hasBase());
      if (mayHaveBase && url.pieces[0] === argument && !URL_NAME.test(about)) return [];
      return [
        { step, about, message: `The argument \`${about}\` chooses the host of a request, unchecked.` },
      ];
    });
    return judgeHandlers(facts, findings, 'No argument was seen to choose the host of a request unchecked.');
  },
};
