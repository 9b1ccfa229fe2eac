import { InvalidArgumentError } from 'commander';
import type { AllowedCall } from '../audit/options.js';
import { isObject, tryParseJson } from '../base/json.js';

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** Timers hold 31 bits of milliseconds, and some waits are a few times the value given. */
const MAX_DURATION_MS = 48 * 3_600_000;

/** "500ms", "30s", "31m" or "2h", in milliseconds. A bare number is seconds. */
export function parseDuration(text: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)?$/.exec(text.trim()) ?? [];
  const ms = Math.ceil(Number(amount) * (UNITS[unit] ?? 0));
  if (ms > 0 && ms <= MAX_DURATION_MS) return ms;
  throw new InvalidArgumentError('Give a time such as 30s, 31m or 2h, up to 48h.');
}

export function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0, in digits alone.');
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For an option that may be repeated, and whose value may be a list with commas. */
export function collectList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)];
}

export function parsePort(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 1 to 65535.');
}

/** `NAME` or `NAME=JSON`, for an option that may be repeated. */
export function collectCall(text: string, earlier: AllowedCall[] = []): AllowedCall[] {
  const [, name = '', json] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  const given = json === undefined ? {} : tryParseJson(json);
  if (name && isObject(given)) return [...earlier, { name, arguments: given }];
  throw new InvalidArgumentError(
    'Give a name, or NAME=\'{"argument":"value"}\' with a JSON object in single quotes.',
  );
}
