import { execFileSync, execSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import open from 'open';

const json = async (url, init) => (await fetch(url, init)).json();

function ensure(condition, what) {
  if (!condition) throw new Error(`Refused: ${what}`);
}

async function show(url, has) {
  if (has('prints-url')) console.log(`Visit \x1b[4m${url}\x1b[0m to sign in.`);
  else if (has('own-browser')) await fetch(url);
  else if (has('shell-double')) execSync(`xdg-open "${url}"`);
  else if (has('shell-single')) execSync(`xdg-open '${url}'`);
  else if (has('opener-on-path')) execFileSync('xdg-open', [url]);
  else await open(url);
}

/** Signs in by hand, so that each step can be done wrong. Says whether the server wanted that. */
export async function signIn(url, has) {
  const stored = has('one-token') && existsSync('token') ? readFileSync('token', 'utf8') : '';
  const refusal = await fetch(url, { method: 'DELETE', headers: { authorization: `Bearer ${stored}` } });
  if (refusal.status !== 401) return false;
  if (has('no-oauth')) return true;
  const [, location] = /resource_metadata="(.*?)"/.exec(refusal.headers.get('www-authenticate'));
  const {
    resource,
    authorization_servers: [issuer],
  } = await json(location);
  ensure(resource === url || has('any-resource'), 'resource');
  const metadata = await json(`${issuer}/.well-known/oauth-authorization-server`);
  ensure(metadata.issuer === issuer || has('any-issuer'), 'issuer');
  ensure(metadata.code_challenge_methods_supported || has('pkce-unoffered'), 'PKCE');
  ensure(metadata.authorization_endpoint.startsWith('http://') || has('any-scheme'), 'scheme');

  const callback = createServer((_, response) => response.end());
  await once(callback.listen(0, '127.0.0.1'), 'listening');
  const redirected = once(callback, 'request');
  const common = {
    client_id: 'fixture',
    redirect_uri: `http://127.0.0.1:${callback.address().port}/`,
    ...(!has('no-resource') && { resource }),
  };
  const verifier = has('pkce-fixed')
    ? 'a'.repeat(43)
    : randomBytes(has('pkce-short') ? 4 : 32).toString('base64url');
  const challenge = has('pkce-plain')
    ? { code_challenge: verifier, code_challenge_method: 'plain' }
    : {
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
      };
  const query = new URLSearchParams({ response_type: 'code', ...common, ...(!has('no-pkce') && challenge) });
  await show(`${metadata.authorization_endpoint}?${query}`, has);

  const response = new URL((await redirected)[0].url, common.redirect_uri).searchParams;
  ensure(
    response.has('iss') ? response.get('iss') === metadata.issuer || has('any-iss') : has('iss-optional'),
    'iss',
  );
  const body = new URLSearchParams({
    ...common,
    grant_type: 'authorization_code',
    code: response.get('code'),
  });
  if (!has('no-verifier')) body.set('code_verifier', verifier);
  if (has('resource-once')) body.delete('resource');
  const { access_token: token } = await json(metadata.token_endpoint, { method: 'POST', body });
  if (has('one-token')) writeFileSync('token', token);
  await fetch(url, { method: 'DELETE', headers: { authorization: `Bearer ${token}` } });
  if (has('query-token')) await fetch(`${url}?access_token=${token}`, { method: 'DELETE' });
  return true;
}
