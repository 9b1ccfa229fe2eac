import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { codeAround, type Step } from '../flow/frame.js';
import { TOKEN_KEY } from '../flow/origins.js';
import { has, literalOf, originsOf, type Value } from '../flow/value.js';
import { BEST_PRACTICES, type Finding, judgeHttp } from './findings.js';
import { fetches } from './source-url.js';

/** Showing a token to its issuer is how an opaque one is verified. */
const VERIFIES = /introspect|user_?info|token_?info|(verify|validate)_?(access_?)?token|token[-_]exchange/i;
const SETS_HEADER =
  /^(set|add|append|setHeader|add_header|TryAddWithoutValidation|AuthenticationHeaderValue)$/i;

const ALL_HEADERS = /\b(req|request|requestInfo)\.headers$/;

const isIncoming = (value: Value | undefined): boolean =>
  originsOf(value, 'token').some(({ label }) => !label);

/** Whether the incoming token is put into a request's context, as Go and Ruby bring it to a tool. */
function carriesToken({ flow }: CodeFacts): boolean {
  return (
    flow.calls.some(({ method, args }) => method === 'WithValue' && isIncoming(args[2])) ||
    flow.bindings.some(
      ({ file, node, name, value }) =>
        file.language === 'ruby' && node.kind === 'pair' && TOKEN_KEY.test(name) && isIncoming(value),
    )
  );
}

export const sourceTokenPassthrough: Check<CodeFacts> = {
  id: 'source-token-passthrough',
  family: 'source',
  title: "The caller's token is passed on",
  severity: 'high',
  basis: 'must',
  spec: `${BEST_PRACTICES}#token-passthrough`,
  cwe: [441, 522],
  advisories: [],
  risk: "A token that works at both services was not issued for this one alone. The service behind cannot tell the server's calls from the user's, and either can replay the token at the other.",
  method:
    "Follows the incoming `Authorization` header, or the SDK's verified token, into an outgoing `Authorization` header. A token that is kept in a field on the way is not seen: `auth-passthrough` tests for it.",
  fix: "Call other services with the server's own credential, or exchange the token for one with their audience (RFC 8693).",
  judge(facts) {
    const { bindings, calls } = facts.flow;
    const isCarried = carriesToken(facts);
    const isToken = (value: Value | undefined): boolean =>
      isCarried ? has(value, 'token') : isIncoming(value);
    const steps: Step[] = [
      ...calls.filter((call) => ALL_HEADERS.test(call.options.get('headers')?.ref ?? '') && fetches(call)),
      ...bindings.filter(({ name, value, node }) => {
        const isVariable = node.kind === 'assign' && node.target.kind === 'name';
        return /^authorization$/i.test(name) && !isVariable && isToken(value);
      }),
      ...calls.filter(
        ({ method, args: [name, value] }) =>
          SETS_HEADER.test(method) &&
          /^(authorization|bearer)$/i.test(literalOf(name) ?? '') &&
          isToken(value),
      ),
    ];
    const findings = steps.flatMap((step): Finding[] =>
      VERIFIES.test(codeAround(step)) || !(step.run.tool || facts.servingOf(step.file).http)
        ? []
        : [
            {
              step,
              about: 'Authorization',
              once: 'function',
              message:
                'The token that the caller sent is put into the `Authorization` header of another request.',
            },
          ],
    );
    return judgeHttp(facts, findings, 'No incoming token was seen to be passed on.');
  },
};
