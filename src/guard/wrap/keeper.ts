import { resolve } from 'node:path';
import { quote } from 'shell-quote';
import { BulwarkError } from '../../base/errors.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { type Clues, findPin, nameFor, targetText } from '../../pins/find.js';
import { type Lock, lockText, readLockIfAny, updateLock, withPin } from '../../pins/lock-file.js';
import { NOTHING, type Pin, type PinnedLaunch } from '../../pins/pin.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { META } from '../../protocol/revisions.js';
import type { Log } from '../observe/log.js';
import { type Control, type Exchange, resultIn } from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';
import { followLock } from './follow-lock.js';
import { Pending } from './pending.js';
import { isOpening, PinGate } from './pin-gate.js';
import { readOffer } from './read-offer.js';

export interface KeeperOptions {
  /** Where to look for the pin, in order. A new one goes into the last. */
  lockFiles: readonly string[];
  name?: string;
  launch: PinnedLaunch;
  log: Log;
  redact<T>(value: T): T;
  /** The pin has changed in the lock. */
  onApproved(): void;
}

const NEEDS_PIN = /^(?:tools\/|prompts\/|resources\/templates\/)/;

/** Finds the server's pin, or makes it on first use, and keeps the gate to it. */
export class PinKeeper {
  readonly gate: PinGate;
  readonly #options: KeeperOptions;
  readonly #locks: readonly Lock[];
  /** The first answer to `initialize` or `server/discover`. */
  #opening: JsonObject | undefined;
  #found: { file: string; pending: Pending; stop(): void } | undefined;
  #pinning: Promise<Refusal | undefined> | undefined;

  /** @throws BulwarkError if a lock is damaged. */
  static async open(options: KeeperOptions): Promise<PinKeeper> {
    const locks = await Promise.all(options.lockFiles.map(readLockIfAny));
    return new PinKeeper(
      options,
      locks.filter((lock) => lock !== undefined),
    );
  }

  private constructor(options: KeeperOptions, locks: readonly Lock[]) {
    this.#options = options;
    this.#locks = locks;
    this.gate = new PinGate({
      log: options.log,
      redact: options.redact,
      tellsClient: true,
      remedy: () => this.remedy,
      onWithheld: (withheld) => this.#found?.pending.add(withheld),
    });
  }

  get remedy(): string {
    const file = resolve(this.#found?.file ?? this.#ownFile);
    const word = process.platform === 'win32' ? `"${file}"` : quote([file]);
    return `Only the user may approve it, after a review in a terminal: mcp-bulwark pin --lock ${word}`;
  }

  /** Goes before the controls that judge tools, which need the pin. */
  readonly clientControl: Control = {
    fromClient: ({ method }, exchange) => {
      if (this.#found || !NEEDS_PIN.test(method)) return undefined;
      this.#pinning ??= this.#pinOnFirstUse(exchange)
        .catch((error: unknown) => this.#refusalFor(error))
        .finally(() => {
          this.#pinning = undefined;
        });
      return this.#pinning;
    },
  };

  /** Goes nearest to the server, so that it sees the instructions as they were sent. */
  readonly serverControl: Control = {
    fromServer: (envelope, { call }) => {
      const result = call && isOpening(call) ? resultIn(envelope) : undefined;
      try {
        return result && this.#open(result);
      } catch (error) {
        return this.#refusalFor(error);
      }
    },
  };

  async close(): Promise<void> {
    this.#found?.stop();
    await Promise.all([this.#pinning, this.#found?.pending.written]);
  }

  get #ownFile(): string {
    return this.#options.lockFiles.at(-1) ?? '';
  }

  get #clues(): Clues {
    const { name, launch } = this.#options;
    const { serverInfo, _meta } = this.#opening ?? {};
    const info = serverInfo ?? (isObject(_meta) ? _meta[META.serverInfo] : undefined);
    return {
      name,
      launch,
      serverName: isObject(info) && typeof info.name === 'string' ? info.name : undefined,
    };
  }

  get #instructions(): string | undefined {
    const instructions = this.#opening?.instructions;
    return typeof instructions === 'string' ? this.#options.redact(instructions) : undefined;
  }

  #open(result: JsonObject): undefined {
    if (this.#found) return;
    this.#opening ??= result;
    for (const { file, pins } of this.#locks) {
      const pin = findPin(pins, this.#clues);
      if (pin) return this.#keep(file, pin);
    }
    this.gate.enforce({ ...NOTHING, instructions: this.#instructions });
  }

  async #pinOnFirstUse(exchange: Exchange): Promise<Refusal | undefined> {
    if (!this.#opening) {
      // A client of 2026-07-28 need not ask first.
      const reply =
        exchange.call?.era === 'modern' ? await exchange.askUpstream('server/discover', {}) : undefined;
      if (reply instanceof Refusal && reply.reason !== 'upstream-legacy') return reply;
      this.#open((!(reply instanceof Refusal) && reply?.result) || {});
      if (this.#found) return undefined;
    }
    const offer = await readOffer(exchange, Object(this.#opening?.capabilities));
    if (offer instanceof Refusal) return offer;
    const { log, redact } = this.#options;
    const [file, clues] = [this.#ownFile, this.#clues];
    let pin: Pin = { ...redact(offer), ...clues, name: '', instructions: this.#instructions };
    await updateLock(file, (pins) => {
      // Another process may have been quicker.
      const earlier = findPin(pins, clues);
      pin = earlier ?? { ...pin, name: nameFor(pins, clues) };
      return earlier ? pins : withPin(pins, pin);
    });
    log.notice(
      'pinned',
      `First use: pinned as ${pin.name} in ${resolve(file)}. Later changes need approval.`,
    );
    return this.#keep(file, pin);
  }

  #keep(file: string, first: Pin): undefined {
    const { log, name, launch, onApproved } = this.#options;
    let text: string | undefined;
    const stop = followLock(file, log, ({ pins }) => {
      const pin = pins.find(({ name }) => name === first.name);
      text ??= lockText([first]);
      if (!pin || lockText([pin]) === text) return;
      text = lockText([pin]);
      this.gate.enforce(pin);
      onApproved();
    });
    this.#found = { file, pending: new Pending(file, first.name, log), stop };
    this.gate.enforce(first);
    if (name === undefined && targetText(first.launch) !== targetText(launch)) {
      const advice = 'If it is another server, give it a pin of its own with --name.';
      log.notice(
        'pin-moved',
        `The server is held to the pin ${first.name}, made for: ${targetText(first.launch)}. ${advice}`,
      );
    }
  }

  #refusalFor(error: unknown): Refusal {
    if (!(error instanceof BulwarkError)) throw error;
    const message =
      `The server cannot be pinned, so nothing is offered. ${error.message} ${error.nextStep ?? ''}`.trim();
    this.#options.log.notice(error.code, message);
    return new Refusal(error.code, message, { code: ERROR_CODE.internal });
  }
}
