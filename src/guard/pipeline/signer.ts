import { createHmac, timingSafeEqual } from 'node:crypto';

/** Signs values that the guard hands to a client, so that any replica knows them when they come back. */
export class Signer {
  readonly #secret: Buffer;

  constructor(secret: Buffer) {
    this.#secret = secret;
  }

  /** @param context Whom and what the value is for. It is not written, and has to be the same in `read`. */
  sign(context: readonly string[], value: unknown): string {
    return this.#seal(context, Buffer.from(JSON.stringify(value)).toString('base64url'));
  }

  read<Value>(context: readonly string[], token: string): Value | undefined {
    const body = token.slice(0, token.indexOf('.'));
    const [given, expected] = [Buffer.from(token), Buffer.from(this.#seal(context, body))];
    const genuine = given.length === expected.length && timingSafeEqual(given, expected);
    return genuine ? JSON.parse(Buffer.from(body, 'base64url').toString()) : undefined;
  }

  #seal(context: readonly string[], body: string): string {
    const mac = createHmac('sha256', this.#secret).update(JSON.stringify(context) + body);
    return `${body}.${mac.digest('base64url').slice(0, 22)}`;
  }
}
