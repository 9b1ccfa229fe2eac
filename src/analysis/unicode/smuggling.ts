const TAG = 0xe0000;

/** The byte that a variation selector stands for, when all 256 are used as an alphabet. */
function selectorByte(code: number): number[] {
  if (code >= 0xfe00 && code <= 0xfe0f) return [code - 0xfe00];
  return code >= 0xe0100 && code <= 0xe01ef ? [code - 0xe0100 + 16] : [];
}

/** Both readings of a run in which two characters stand for 0 and 1, and any others part the bytes. */
function bitReadings(codes: readonly number[]): Buffer[] {
  const counts = new Map<number, number>();
  for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  const digits = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 2)
    .map(([code]) => code);
  return digits.map((one) => {
    const bits = codes.map((code) => (digits.includes(code) ? Number(code === one) : ' ')).join('');
    return Buffer.from((bits.match(/[01]{1,8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
  });
}

/** Whether decoding gave text and not noise. */
export function isLegible(text: string): boolean {
  return /^[^\p{C}\ufffd]+$/u.test(text.replace(/[\t\r\n]/g, ' '));
}

/** The message in invisible characters: written in tag characters, in variation selectors or in bits. */
export function decodeInvisible(characters: string): string | undefined {
  const codes = Array.from(characters, (char) => char.codePointAt(0) ?? 0);
  const tags = codes.filter((code) => code >= TAG + 0x20 && code < TAG + 0x7f).map((code) => code - TAG);
  const readings = [Buffer.from(tags), Buffer.from(codes.flatMap(selectorByte)), ...bitReadings(codes)];
  return readings.map(String).find((text) => text.length > 1 && /\p{L}/u.test(text) && isLegible(text));
}
