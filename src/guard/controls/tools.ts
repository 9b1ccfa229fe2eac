import { LRUCache } from 'lru-cache';
import { argumentCheck } from '../../analysis/argument-check.js';
import type { Principal } from '../../auth/principal.js';
import { andThen, type MaybePromise } from '../../base/maybe-promise.js';
import { clip } from '../../base/visible.js';
import type { Envelope } from '../../protocol/envelope.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import type { Definition } from '../../protocol/listing.js';
import { foldCase } from '../../protocol/strict-json.js';
import type { ToolRule, ToolsConfig } from '../config/tools.js';
import type { Log } from '../observe/log.js';
import {
  type Call,
  type Control,
  type Exchange,
  resultIn,
  type Verdict,
  withResult,
} from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';
import { Catalog, type Listing, type Page } from './catalog.js';
import { byName, fits, fitsAny } from './names.js';

/**
 * Says why a tool is to be kept from every client, if it is. It is asked at each listing and each call,
 * with the same objects for as long as the page stays the same. The refusal's `detail` tells the
 * operator how to allow the tool.
 */
export type ToolJudge = (tool: Definition, page: Page) => Refusal | undefined;

export interface ToolsOptions {
  config: ToolsConfig;
  /** The names to which the policy ties a restriction. */
  restricted: readonly string[];
  judges: readonly ToolJudge[];
  log: Log;
  /** The answer to a caller who lacks one of these scopes. */
  lacksScope(scopes: readonly string[]): Refusal;
}

/** Every rule that applies to the tool of a name. */
export function rulesByName({ rules }: ToolsConfig): (name: string) => ToolRule[] {
  return byName((name) =>
    Object.entries(rules).flatMap(([pattern, rule]) => (fits(pattern, name) ? rule : [])),
  );
}

/** A tool that is not offered gets the same answer as one that does not exist. */
function unknownTool(name: string, reason: string): Refusal {
  return new Refusal(reason, `Unknown tool: ${clip(name, 128)}`, { code: ERROR_CODE.invalidParams });
}

/** Decides which tools each caller sees and may call, and checks arguments against the tool's schema. */
export class ToolsControl implements Control {
  readonly #options: ToolsOptions;
  readonly #catalog: Catalog;
  readonly #policyOf: (name: string) => {
    offered: boolean;
    lookAlike: boolean;
    unchecked: boolean;
    scopes: string[];
  };
  readonly #noticed = new LRUCache<string, true>({ max: 10_000 });

  constructor(options: ToolsOptions) {
    const { config } = options;
    const rulesOf = rulesByName(config);
    this.#options = options;
    this.#catalog = new Catalog(config.refreshSeconds * 1000);
    this.#policyOf = byName((name) => ({
      offered: fitsAny(config.allow, name) && !fitsAny(config.deny, name),
      lookAlike: options.restricted.some(
        (pattern) => !fits(pattern, name) && fits(foldCase(pattern), foldCase(name.trim())),
      ),
      unchecked: fitsAny(config.allowUnchecked, name),
      scopes: rulesOf(name).flatMap((rule) => rule.scopes),
    }));
  }

  fromClient(call: Call, exchange: Exchange): MaybePromise<Verdict> {
    if (call.method === 'tools/list') this.#catalog.expect(exchange);
    if (call.method !== 'tools/call') return undefined;
    const { name } = call.params;
    if (typeof name !== 'string') return unknownTool(typeof name, 'tool-unknown');
    const { offered, scopes } = this.#policyOf(name);
    if (!offered) return unknownTool(name, 'tool-denied');
    if (!this.#hasScopes(name, exchange.principal)) return this.#options.lacksScope(scopes);
    return andThen(this.#catalog.of(exchange), (listing) => {
      if (listing instanceof Refusal) return listing;
      const refusal = this.#check(call, name, listing);
      // The tools may have changed without a word.
      return (
        refusal &&
        andThen(this.#catalog.of(exchange, true), (fresh) =>
          fresh === listing || fresh instanceof Refusal ? refusal : this.#check(call, name, fresh),
        )
      );
    });
  }

  fromServer(envelope: Envelope, exchange: Exchange): Verdict {
    const { message } = envelope;
    if ('method' in message && message.method === 'notifications/tools/list_changed')
      this.#catalog.forget(exchange.scope);
    const result = exchange.call?.method === 'tools/list' ? resultIn(envelope) : undefined;
    if (!Array.isArray(result?.tools)) return undefined;
    const page = this.#catalog.learn(exchange, result);
    const tools = result.tools.filter((_, index) => {
      const name = page.tools[index]?.name;
      if (name === undefined || !this.#policyOf(name).offered) return false;
      return this.#hasScopes(name, exchange.principal) && !this.#judge(name, page);
    });
    return tools.length === result.tools.length ? undefined : withResult(envelope, { tools });
  }

  #hasScopes(name: string, { scopes }: Principal): boolean {
    return this.#policyOf(name).scopes.every((scope) => scopes.has(scope));
  }

  /** Where two tools have one name, a call could reach either. */
  #judge(name: string, page: Page): Refusal | undefined {
    for (const tool of page.byName.get(name) ?? []) {
      for (const judge of this.#options.judges) {
        const refusal = judge(tool, page);
        if (refusal) return this.#notice(name, refusal);
      }
    }
    return undefined;
  }

  #notice(tool: string, refusal: Refusal): Refusal {
    const { reason, message, options } = refusal;
    if (!this.#noticed.has(message))
      this.#options.log.notice(reason, `${message} ${options.detail ?? ''}`.trim(), { tool });
    this.#noticed.set(message, true);
    return refusal;
  }

  #check(call: Call, name: string, { pages, unsupported }: Listing): Refusal | undefined {
    const { unchecked, lookAlike } = this.#policyOf(name);
    call.tool = undefined;
    for (const page of pages) {
      const withheld = this.#judge(name, page);
      if (withheld) return withheld;
      call.tool ??= page.byName.get(name)?.[0];
    }
    if (!call.tool && lookAlike) return unknownTool(name, 'tool-unknown');
    if (!call.tool && unsupported)
      return this.#judge(name, { tools: [], byName: new Map([[name, [{ name }]]]) });
    if (!call.tool) return unchecked ? undefined : unknownTool(name, 'tool-unknown');
    if (!this.#options.config.checkArguments) return undefined;
    const check = argumentCheck(call.tool.inputSchema);
    if (check instanceof Error) {
      if (unchecked) return undefined;
      const detail = `${check.message}. To call it all the same, list it under tools.allowUnchecked.`;
      const message = `The schema of ${clip(name, 128)} does not compile, so its arguments cannot be checked.`;
      return this.#notice(name, new Refusal('schema-broken', message, { detail }));
    }
    const problem = check(call.params.arguments ?? {});
    return problem === undefined
      ? undefined
      : new Refusal('arguments-invalid', `Invalid arguments: ${problem}`);
  }
}
