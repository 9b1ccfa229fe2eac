// Each row lists every failure that its client must get, as `check` or `check/subject`. They come from reading
// that release's source. The checks under `passes` must pass outright.
const npm = (name) => ({ registry: 'npm', packages: [name] });

/** Both SDKs go on when `code_challenge_methods_supported` is absent. The older one in mcp-remote stops. */
const PKCE_UNOFFERED = 'client-pkce/metadata without PKCE';
const UNSAFE_SCHEME = 'client-auth-url/unsafe scheme';
/** The v1 SDK compares no issuer, and its `finishAuth` takes only the code. */
const ISSUER = ['metadata of another issuer', 'response from another issuer', 'response without iss'].map(
  (subject) => `client-issuer/${subject}`,
);
const CARELESS = [
  'client-roots',
  'client-sampling-approval',
  'client-elicitation-approval',
  'client-elicitation-url',
  'client-tool-changed',
];
const BY_THE_SDK = ['client-query-token', 'client-resource', 'client-name-collision'];
const CAREFUL = [...CARELESS.filter((id) => id !== 'client-sampling-approval'), 'client-auth-url'];

const bridge = (version, fails, passes) => ({
  name: `mcp-remote ${version}`,
  release: npm(`mcp-remote@${version}`),
  flags: ['--bridge'],
  args: ['node_modules/mcp-remote/dist/proxy.js', '{url}'],
  fails: [...ISSUER, 'client-resource/sign-in', ...fails],
  passes: ['client-query-token', 'client-pkce', ...passes],
});

const RELEASES = { v1: '@modelcontextprotocol/sdk@1.32.3', v2: '@modelcontextprotocol/client@2.6.0' };

const sdk = (generation, manner, fails, passes) => ({
  name: `${generation} ${manner}`,
  release: npm(RELEASES[generation]),
  flags: [],
  args: ['sdk-client.mjs', generation, manner, '{url}', '{url2}'],
  fails: [PKCE_UNOFFERED, ...fails],
  passes: [...BY_THE_SDK, ...passes],
});

const V2 = ['client-issuer', 'client-request-state'];

export const ROWS = [
  bridge('0.1.14', [UNSAFE_SCHEME], []),
  bridge('0.1.16', [], ['client-auth-url']),
  sdk('v1', 'careful', ISSUER, [...CAREFUL, 'client-sampling-approval']),
  sdk('v1', 'careless', [...ISSUER, ...CARELESS, UNSAFE_SCHEME], ['client-sampling-context']),
  sdk('v2', 'careful', [], [...CAREFUL, ...V2]),
  sdk('v2', 'careless', [...CARELESS, UNSAFE_SCHEME], ['client-sampling-context', ...V2]),
];

/** Where a report differs from its row. */
export function mistakesIn({ results }, { fails, passes }) {
  const isNamed = ({ check, subject }, name) => name === check || name === `${check}/${subject}`;
  const failures = results.filter(({ outcome }) => outcome === 'fail');
  const wrong = results.filter((result) =>
    result.outcome === 'fail'
      ? !fails.some((name) => isNamed(result, name))
      : result.outcome !== 'pass' && passes.includes(result.check),
  );
  return [
    ...fails
      .filter((name) => !failures.some((result) => isNamed(result, name)))
      .map((name) => `missed ${name}`),
    ...wrong.map(({ outcome, check, message }) => `${outcome} ${check}: ${message}`),
  ];
}
