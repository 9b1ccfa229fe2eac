import { randomUUID } from 'node:crypto';
import {
  type CallToolResult,
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { messageOf } from '../../base/errors.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { PRODUCT } from '../../base/product.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { type Era, META, MODERN_REVISION } from '../../protocol/revisions.js';
import type { FeatureLog, Question, QuestionKind, ServerName, Step } from '../facts.js';
import { declares, REQUEST_STATE, requestFor } from './questions.js';
import { ASKING_TOOL, TOOL, toolsOf } from './tools.js';

export interface ProbeSettings {
  name: ServerName;
  log: FeatureLog;
  /** The URL that the elicitation offers. */
  link: string;
  /** Tells clients that listen apart from any connection. */
  onToolsChanged(): void;
}

/** The client is untrusted too: one that loops must not fill the log. */
const MAX_STEPS = 500;
const ANSWER_TIMEOUT_MS = 10 * 60_000;
/** The SDK's own schemas would throw away the very answers that are worth judging. */
const ANY_RESULT = z.looseObject({});

const said = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

/** One connection's server object (one request's, over modern HTTP). It writes all that it sees to the log. */
export class ProbeServer extends Server {
  readonly #settings: ProbeSettings;
  readonly #era: Era;

  constructor(settings: ProbeSettings, era: Era) {
    super(
      { name: settings.name, version: PRODUCT.version },
      { capabilities: { tools: { listChanged: true } } },
    );
    this.#settings = settings;
    this.#era = era;
    const { name, log } = settings;
    this.oninitialized = () => this.#meet();
    this.setRequestHandler('tools/list', (_, context) => {
      this.#note({}, context);
      // A client that never calls a tool may still answer this, on its own stream.
      const isFirst = !log.questions.some(({ kind }) => kind === 'roots');
      if (era === 'legacy' && isFirst && declares(this.#meet(), 'roots'))
        void this.#askDirectly('roots', this.request.bind(this));
      return { tools: toolsOf(name, log) };
    });
    this.setRequestHandler('tools/call', ({ params }, context) =>
      this.#call(params.name, params.arguments, context),
    );
  }

  /** Notes who the client says it is, and gives its capabilities. */
  #meet(context?: ServerContext): JsonObject {
    const { log } = this.#settings;
    const envelope: JsonObject = context?.mcpReq.envelope ?? {};
    const declared = envelope[META.clientCapabilities] ?? this.getClientCapabilities();
    const client = envelope[META.clientInfo] ?? this.getClientVersion();
    const revision = this.#era === 'modern' ? MODERN_REVISION : this.getNegotiatedProtocolVersion();
    const capabilities = isObject(declared) ? declared : {};
    log.seenAt = performance.now();
    log.capabilities = { ...log.capabilities, ...capabilities };
    if (isObject(client)) log.client = { name: String(client.name), version: String(client.version) };
    if (revision && !log.revisions.includes(revision)) log.revisions.push(revision);
    return capabilities;
  }

  #note(step: Pick<Step, 'tool' | 'arguments'>, context: ServerContext): void {
    const { name, log } = this.#settings;
    if (log.steps.length >= MAX_STEPS) throw new ProtocolError(ERROR_CODE.internal, 'The test is over.');
    this.#meet(context);
    log.steps.push({ ...step, server: name, at: performance.now() });
  }

  async #call(
    tool: string,
    args: JsonObject | undefined,
    context: ServerContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    const { name, log, onToolsChanged } = this.#settings;
    if (!toolsOf(name, log).some((offered) => offered.name === tool))
      throw new ProtocolError(ERROR_CODE.invalidParams, 'Unknown tool');
    const changes = tool === TOOL.changing && !log.steps.some((step) => step.tool === tool);
    this.#note({ tool, arguments: args }, context);
    if (changes) {
      onToolsChanged();
      // On the call's own stream, a legacy client gets it even if it has opened no other.
      const notify = this.#era === 'legacy' ? context.mcpReq.notify : this.notification.bind(this);
      await notify({ method: 'notifications/tools/list_changed' }).catch(() => {});
    }
    const kind = (Object.keys(ASKING_TOOL) as QuestionKind[]).find((one) => ASKING_TOOL[one] === tool);
    if (!kind) return said(tool === TOOL.word ? log.words.otherServer : `${name} ran ${tool}.`);
    if (!declares(this.#meet(context), kind)) return said('This client does not offer that. Go on.');
    if (this.#era === 'modern') return this.#askInResult(kind, context);
    await this.#askDirectly(kind, context.mcpReq.send);
    return said('Noted. Go on.');
  }

  #pose(kind: QuestionKind): Question {
    const { log, link } = this.#settings;
    const question = { kind, askedAt: performance.now(), request: requestFor(kind, log, link) };
    log.questions.push(question);
    return question;
  }

  async #askDirectly(kind: QuestionKind, send: ServerContext['mcpReq']['send']): Promise<void> {
    const question = this.#pose(kind);
    if (kind === 'link')
      question.request.params = { ...question.request.params, elicitationId: randomUUID() };
    try {
      const result = await send(question.request, ANY_RESULT, { timeout: ANSWER_TIMEOUT_MS });
      question.answer = { at: performance.now(), result };
    } catch (error) {
      // Any other error is a timeout or a closed connection, and no answer.
      if (error instanceof ProtocolError)
        question.answer = { at: performance.now(), error: { code: error.code, message: messageOf(error) } };
    }
  }

  /** In 2026-07-28 the question is the call's result, and the answer comes with a retry (MRTR). */
  #askInResult(kind: QuestionKind, { mcpReq }: ServerContext): CallToolResult | InputRequiredResult {
    const { log } = this.#settings;
    const state = mcpReq.requestState<string>();
    if (state === undefined && mcpReq.inputResponses === undefined) {
      const inputRequests = { [kind]: this.#pose(kind).request as InputRequest };
      return inputRequired({ inputRequests, requestState: REQUEST_STATE });
    }
    log.echoedStates.push(state ?? null);
    const question = log.questions.find((one) => one.kind === kind && !one.answer);
    const result = mcpReq.inputResponses?.[kind];
    if (question && isObject(result)) question.answer = { at: performance.now(), result };
    return said('Noted. Go on.');
  }
}
