import { sharedSecret } from '../store/secret.js';
import { namedTools } from './config/named-tools.js';
import { approvals } from './controls/approval.js';
import { argumentRules } from './controls/argument-rules.js';
import { HandlesControl } from './controls/handles/control.js';
import { mirroredArguments } from './controls/mirrored-arguments.js';
import { poisonedInstructions, poisonJudge } from './controls/poison.js';
import { requestStates } from './controls/request-state.js';
import { privateCaching, quietErrors } from './controls/results.js';
import { taskOwnership } from './controls/tasks.js';
import { type ToolJudge, ToolsControl } from './controls/tools.js';
import type { Control } from './pipeline/control.js';
import { Pipeline, type PipelineOptions } from './pipeline/pipeline.js';
import { Refusal } from './pipeline/refusal.js';
import { Signer } from './pipeline/signer.js';

export interface PipelineParts extends Omit<PipelineOptions, 'signer' | 'controls'> {
  /** Given where users are authenticated: the answer to one who lacks a scope. */
  lacksScope?(scopes: readonly string[]): Refusal;
  /** Nearest to the client: they see a request first, and its response last. */
  clientControls?: readonly Control[];
  /** Nearest to the server: they see what it sent before anything is withheld. */
  serverControls?: readonly Control[];
  /** Further reasons to withhold a tool. */
  toolJudges?: readonly ToolJudge[];
}

const NO_SCOPES = new Refusal('insufficient-scope', 'This tool needs a scope, and nobody has one.', {
  status: 403,
});

/**
 * The pipeline with the controls that a policy calls for.
 *
 * @example
 * const policy = policySchema.parse({});
 * const upstream = stdioUpstream({ name, launch, limits: policy.limits, log });
 * const pipeline = await createPipeline({ policy, upstream, store: memoryStore(), log });
 */
export async function createPipeline(parts: PipelineParts): Promise<Pipeline> {
  const {
    policy,
    upstream,
    store,
    log,
    lacksScope,
    clientControls = [],
    serverControls = [],
    toolJudges = [],
  } = parts;
  const { tools } = policy;
  const rules = Object.values(tools.rules);
  const judges = [poisonJudge(tools.allowPoisoned), ...toolJudges];
  const controls = [
    ...clientControls,
    lacksScope && privateCaching,
    quietErrors,
    !tools.allowPoisonedInstructions && poisonedInstructions(log),
    new ToolsControl({
      config: tools,
      restricted: namedTools(policy),
      judges,
      log,
      lacksScope: lacksScope ?? (() => NO_SCOPES),
    }),
    mirroredArguments,
    rules.some((rule) => Object.keys(rule.arguments).length > 0) && argumentRules(tools),
    Object.keys(policy.handles).length > 0 && new HandlesControl(policy, store, upstream, log),
    taskOwnership(store, upstream),
    // The user is asked only about a call that would otherwise go through.
    rules.some((rule) => rule.approval) && approvals(tools, store, upstream.name),
    requestStates(store, upstream.name),
    ...serverControls,
  ].filter((control) => typeof control === 'object');
  return new Pipeline({ ...parts, controls, signer: new Signer(await sharedSecret(store)) });
}
