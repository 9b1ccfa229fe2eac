import { expect, test } from 'vitest';
import { skeleton } from './confusables.js';

test.each([
  's\u0435nd_mail',
  'send_rnail',
  'send_maiI',
  'send_mai1',
  'sénd_mail',
  'send_\u200bmail',
  'ｓｅｎｄ_ｍａｉｌ',
])('%s passes for send_mail', (name) => {
  expect(skeleton(name)).toBe(skeleton('send_mail'));
});

test('different words stay different', () => {
  expect(skeleton('send_mail')).not.toBe(skeleton('send_meal'));
  expect(skeleton('がっこう')).not.toBe(skeleton('かっこう'));
});
