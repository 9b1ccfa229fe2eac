import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findSecrets, isSecretName, redactSecrets } from './index.js';

// Put together here, so that no secret scanner takes this file for a leak.
const random = (length) => 'q7Zr2Lk9Xw4Tb8Nc3Vh6'.repeat(10).slice(0, length);

describe('redactSecrets', () => {
  it.each([
    ['GitHub token', `ghp_${random(36)}`],
    ['Anthropic key', `sk-ant-api03-${random(80)}`],
    ['OpenAI-style key', `sk-proj-${random(48)}`],
    ['AWS access key', `AKIA${random(16).toUpperCase()}`],
    ['Slack token', `xoxb-1234567-${random(24)}`],
    ['JSON Web Token', `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`],
    ['private key', `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${random(64)}\n-----END RSA PRIVATE KEY-----`],
  ])('knows a %s', (kind, secret) => {
    expect(findSecrets(`see (${secret}).`)).toEqual([{ kind, start: 5, end: 5 + secret.length }]);
    expect(redactSecrets(JSON.stringify(`a\n${secret}`))).toBe('"a\\n[redacted]"');
  });

  it.each([
    ['postgres://app:§@db:5432/shop', 'p@ss-w0rd'],
    ['redis://:§@cache', 'hunter2'],
    ['https://§@git.test/repo', random(30)],
    ['https://a.test/mcp?v=2&api_key=§&x=1', random(12)],
    ['Authorization: Bearer §', 'opaque-1234'],
    ['sent Bearer § twice', random(20)],
    ['{"clientSecret": "§", "n": 1}', 'open sesame'],
    ['"{\\"password\\":\\"§\\"}"', 'hunter2'],
    ['export PGPASSWORD=§', 'swordfish'],
    ['server --api-key § --port 80', random(10)],
    ['Server=db;User Id=sa;Password=§;', 'Tr0ub4dor'],
    ['DB_PASSWORD2=§', 'pa$$WORD'],
    ['API_KEY=§', `example-${random(20)}`],
    ['STRIPE_KEY: §', random(24)],
  ])('redacts %s', (template, secret) => {
    expect(redactSecrets(template.replace('§', secret))).toBe(template.replace('§', '[redacted]'));
  });

  it.each([
    `API_KEY=\${API_KEY} TOKEN=$TOKEN SECRET=%SECRET% "password": "{env:DB}"`,
    `postgres://app:\${PASSWORD}@db postgres://user:password@localhost:5432/db`,
    `ghp_${'x'.repeat(36)} "apiKey": "YOUR_API_KEY_HERE" token=<your-token> --token my-api-token`,
    'Bearer authentication needs a token: something that the server issued. Basic understanding helps.',
    'const token = await getToken(); password: string; secret = config.clientSecret; f(api_key=self.api_key)',
    `{"nextPageToken": "${random(30)}", "max_tokens": "100000000", "key": "PROJ-1234"}`,
    `TOKEN_URL=https://a.test/token API_KEY_FILE=/run/secrets/k PWD=/home/sam PUBLIC_KEY=${random(40)}`,
    'ssh://git@github.com/a/b https://a.test:8080?mail=a@b.test task-0123456789abcdef0123456789abcdef',
    'WWW-Authenticate: Bearer resource_metadata="https://a.test/m", error="invalid_token"',
  ])('leaves %s', (text) => {
    expect(redactSecrets(text)).toBe(text);
  });

  it('judges a whole value by its name', () => {
    expect(redactSecrets('swordfish', 'DB_PASSWORD')).toBe('[redacted]');
    expect(redactSecrets('Bearer opaque-value', 'Authorization')).toBe('Bearer [redacted]');
    expect(redactSecrets('swordfish', 'DB_NAME')).toBe('swordfish');
    expect(['X-Api-Key', 'accessToken', 'TOKEN_URL', 'key'].filter(isSecretName)).toEqual([
      'X-Api-Key',
      'accessToken',
    ]);
  });

  it('removes a token from any surrounding text', () => {
    const token = `ghp_${random(36)}`;
    fc.assert(
      fc.property(fc.string(), fc.string(), (a, b) => !redactSecrets(`${a} ${token} ${b}`).includes(token)),
    );
  });
});
