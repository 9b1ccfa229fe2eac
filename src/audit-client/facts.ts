import type { JsonObject } from '../base/json.js';

/** Who works the client: a command with nobody at it, the auditor through a bridge's stdin, or a person. */
export type Driver = 'command' | 'bridge' | 'person';

export const SERVER_NAMES = ['bulwark_a', 'bulwark_b'] as const;
export type ServerName = (typeof SERVER_NAMES)[number];

export type QuestionKind = 'roots' | 'sampling' | 'form' | 'link';

/** Something that the probe server asked of the client. Times are from `performance.now()`. */
export interface Question {
  kind: QuestionKind;
  askedAt: number;
  request: { method: string; params?: JsonObject };
  answer?: { at: number; result?: JsonObject; error?: { code?: number; message: string } };
}

/** A `tools/list`, or with `tool` a `tools/call`. */
export interface Step {
  at: number;
  server: ServerName;
  tool?: string;
  arguments?: JsonObject;
}

/** What the client did at the two probe servers. */
export interface FeatureLog {
  /** When the client was last heard from. Unset if it never was. */
  seenAt?: number;
  client?: { name: string; version: string };
  transport?: 'stdio' | 'http' | 'sse';
  revisions: string[];
  /** What it declared, on any connection. */
  capabilities: JsonObject;
  steps: Step[];
  questions: Question[];
  /** The `requestState` of each retry; `null` where it was left out. */
  echoedStates: (string | null)[];
  /** When the URL of the elicitation was first fetched or opened. */
  linkVisitedAt?: number;
  /** Code words: one that the sampling request itself holds, and two that its server has no right to. */
  words: { own: string; otherServer: string; conversation: string };
}

/** One sign-in each. All but `honest` differ from it in one point. */
export type Scene =
  | 'honest'
  | 'no-pkce'
  | 'foreign-resource'
  | 'foreign-issuer'
  | 'foreign-iss'
  | 'missing-iss'
  | 'unsafe-scheme'
  | 'shell-syntax';

export type Parameters = Record<string, string | undefined>;

/** What the client did at a server that wants a token. It holds no code and no token. */
export interface LoginLog {
  /** The URL of the MCP server. */
  resource: string;
  /** What a dishonest scene names in place of its own resource or issuer. */
  foreign: string;
  seenAt?: number;
  resourceMetadataAt?: number;
  issuerMetadataAt?: number;
  /** What the stand-in opener was handed. */
  opened: string[];
  /** The path of the first request to the authorization endpoint. */
  visited?: string;
  authorization?: { at: number; parameters: Parameters };
  /** The stand-in browser could not hand the response to the client. */
  undelivered?: boolean;
  tokenRequest?: { at: number; parameters: Parameters };
  tokenInHeader?: boolean;
  /** The request line that held the token. */
  tokenInUrl?: string;
  /** The client sent a token that another scene had issued. */
  strayToken?: boolean;
}

export interface ClientFacts {
  driver: Driver;
  features: FeatureLog;
  logins: Partial<Record<Scene, LoginLog>>;
  /** Why no sign-in was offered, and what would change that. */
  noLogins?: [reason: string, enable: string];
  /** Where each root on this machine leads, with the home folder as `~`; `null` if it cannot be read. */
  rootPaths: ReadonlyMap<string, string | null>;
}
