import { expect, it } from 'vitest';
import { isAllowedUrl } from './url-rule.js';

// Nothing here touches the network: names resolve from this table.
const DNS = { 'public.test': ['93.184.216.34'], 'mixed.test': ['93.184.216.34', '10.0.0.1'] };
const allowed = (rule, url) =>
  isAllowedUrl(rule, url, async (host) => DNS[host] ?? Promise.reject(new Error('ENOTFOUND')));

it.each([
  ['https://public.test/a?b=c@d', true],
  ['https://93.184.216.34:8443', true],
  ['https://mixed.test/', false],
  ['https://unknown.test/', false],
  ['http://localhost./', false],
  ['http://2130706433/', false],
  ['http://0x7f.1/', false],
  ['http://[::ffff:169.254.0.1]/', false],
  ['http://public.test\\@127.0.0.1/', false],
  ['http://127.0.0.1@public.test/', false],
  ['http://public.test/\r\nHost: x', false],
  ['file:///etc/passwd', false],
  ['//public.test/', false],
])('takes %j for a public URL: %s', async (url, expected) => {
  expect(await allowed({ addresses: ['public'] }, url)).toBe(expected);
});

it.each([
  ['https://API.example.com./', true],
  ['https://example.com/', false],
  ['https://evilexample.com/', false],
  ['https://evil.test/.example.com', false],
  ['http://inner:8080/', true],
  ['http://inner:22/', false],
])('takes %j for an allowed host: %s', async (url, expected) => {
  expect(await allowed({ hosts: ['*.example.com', 'inner:8080'] }, url)).toBe(expected);
});
