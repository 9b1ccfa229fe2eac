import { z } from 'zod';
import { linearPattern } from '../../analysis/linear-pattern.js';
import { messageOf } from '../../base/errors.js';

export const text = z.string().min(1);

export const valuePath = text.regex(
  /^(?!\$\.|\/|structuredContent\.)[^.[\]]+(\[\])*(\.[^.[\]]+(\[\])*)*$/,
  'Write a name, or a path such as order.id or items[].id',
);

export const pattern = text.superRefine((source, context) => {
  try {
    if (linearPattern(source).groupCount() > 1) context.addIssue('Use at most one capturing group');
  } catch (error) {
    context.addIssue(`Not a linear-time pattern (RE2): ${messageOf(error)}`);
  }
});

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'Write a URL that starts with http:// or https://', abort: true })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'A URL may not hold a user name or password');

/** For an object that has to hold exactly one of several keys. */
export function exactlyOne(...keys: string[]): [(value: Record<string, unknown>) => boolean, string] {
  return [
    (value) => keys.filter((key) => value[key] !== undefined).length === 1,
    `Give exactly one of ${keys.join(', ')}`,
  ];
}
