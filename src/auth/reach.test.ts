import { expect, it } from 'vitest';
import { mayLeadTo } from './reach.js';

it.each([
  ['public', ['public']],
  ['private', ['public', 'private']],
  ['loopback', ['public', 'private', 'loopback']],
  ['link-local', ['public']],
  ['reserved', ['public']],
])('lets a %s target lead only to %j', (target, allowed) => {
  const all = ['public', 'private', 'loopback', 'link-local', 'reserved'];
  expect(all.filter((destination) => mayLeadTo(target, destination))).toEqual(allowed);
});
