import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { invisibleRuns, revealHidden } from './invisible.js';

describe('revealHidden', () => {
  test.each([
    ['lines and tabs', 'a\tb\r\nc\n'],
    ['a family emoji', '👨\u200d👩\u200d👧'],
    ['an emoji with a skin tone', '👩🏽\u200d💻'],
    ['a rainbow flag', '🏳\ufe0f\u200d🌈'],
    ['a heart on fire', '❤\ufe0f\u200d🔥'],
    ['a warning sign and a keycap', '⚠\ufe0f 1\ufe0f\u20e3'],
    ['the flag of Scotland', '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}'],
    ['Persian', 'می\u200cخواهم'],
    ['Hindi', 'क्\u200dष'],
    ['Thai', 'ภาษา\u200bไทย'],
    ['Hebrew around a Latin name', 'שלום \u2066API\u2069\u200f'],
    ['a variant of a Han character', '葛\u{e0100}城'],
    ['a soft hyphen', 'Daten\u00adbank'],
  ])('leaves %s alone', (_, text) => {
    expect(revealHidden(text)).toBe(text);
  });

  test.each([
    ['ok\x1b[8mhidden', 'ok\\u{1b}[8mhidden'],
    ['a\x9b2J', 'a\\u{9b}2J'],
    ['shown\rover', 'shown\\u{d}over'],
    ['pass\u200dword', 'pass\\u{200d}word'],
    ['a\u202eb', 'a\\u{202e}b'],
    ['שלום\u202eb', 'שלום\\u{202e}b'],
    ['a\u2066b', 'a\\u{2066}b'],
    ['😀\ufe0f\ufe01', '😀\\u{fe0f}\\u{fe01}'],
    ['🏴\u{e0068}\u{e0069}\u{e007f}', '🏴\\u{e0068}\\u{e0069}\\u{e007f}'],
    ['a\u3164\ud800', 'a\\u{3164}\\u{d800}'],
  ])('spells out %j', (text, revealed) => {
    expect(revealHidden(text)).toBe(revealed);
  });

  test('leaves nothing hidden', () => {
    const unit = fc.constantFrom(...'a \n\r\x1b\u200b\u200d\ufe0f\u202e\u2066\u{e0041}😀🏴ب葛');
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        expect(invisibleRuns(revealHidden(text))).toEqual([]);
      }),
    );
  });
});
