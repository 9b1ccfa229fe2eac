import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../../base/json.js';
import type { SendOptions } from '../../../client/channel.js';
import { errored } from '../../../findings/check.js';
import type { Evidence } from '../../../findings/evidence.js';
import { answersTo, CAPABLE_CLIENT } from '../../answers.js';
import { type Call, callTool } from '../../calls.js';
import { type Endpoint, type Session, WHO } from '../../endpoint.js';
import { ANONYMOUS, type Identity } from '../../identities.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import { absentHandle, hideHandle, resultOf, stepFailed } from '../flows/steps.js';
import { marked, openCapable } from './marked-call.js';

const TASK_TTL_MS = 60_000;
const MAX_PAGES = 20;
const OPEN_STATES = new Set(['working', 'input_required']);

export interface TaskTrial {
  /** "A second user" or "Another session". */
  who: string;
  /** The methods that the intruder tried to some purpose, and whether each reached the owner's task. */
  reached: Map<string, boolean>;
  evidence: Evidence[];
}

/** One task of the owner's, and each way in which someone else might reach it. */
class Trial implements TaskTrial {
  readonly reached = new Map<string, boolean>();
  readonly evidence: Evidence[] = [];

  constructor(
    readonly endpoint: Endpoint,
    readonly who: string,
    readonly owner: Session,
    readonly intruder: Session,
    readonly taskId: string,
  ) {}

  async ask(
    session: Session,
    method: string,
    params: JsonObject = { taskId: this.taskId },
    options?: SendOptions,
  ): Promise<Observation> {
    const label = `${session === this.intruder ? this.who : WHO[session.identity.actor]} sends ${method}`;
    const observation = await this.endpoint.run.observe(label, session.identity, () =>
      session.connection.request(method, params, { ...options, credentials: session.identity.credentials }),
    );
    hideHandle(observation, this.taskId);
    return observation;
  }

  note(method: string, reached: boolean, ...steps: (Observation | Evidence)[]): void {
    this.reached.set(method, reached);
    this.evidence.push(...evidenceOf(...steps).evidence);
  }

  get leaked(): boolean {
    return [...this.reached.values()].includes(true);
  }

  /** The task as its owner sees it. */
  async look(): Promise<Observation> {
    const seen = await this.ask(this.owner, 'tasks/get');
    if (typeof resultOf(seen).status === 'string') return seen;
    throw new Inconclusive(
      errored(`The owner cannot get their own task (${seen.outcome}).`, evidenceOf(seen)),
    );
  }

  /** A server may describe even an unknown task, as `failed` or `not_found`, so the answers are compared. */
  async get(asker: Session = this.intruder, name = 'tasks/get'): Promise<void> {
    const got = await this.ask(asker, 'tasks/get');
    const gistOf = (answer: Observation): string =>
      JSON.stringify([resultOf(answer).status, Object.keys(resultOf(answer))]);
    const described = typeof resultOf(got).status === 'string';
    this.note(name, described && gistOf(got) !== gistOf(await this.askAbsent(asker, 'tasks/get')), got);
  }

  askAbsent(session: Session, method: string): Promise<Observation> {
    return this.ask(
      session,
      method,
      { taskId: absentHandle(this.taskId) },
      { timeoutMs: this.endpoint.patienceMs },
    );
  }

  /** The list may hold strangers' tasks, so the evidence keeps only whether ours was among them. */
  async list(): Promise<void> {
    let cursor: unknown;
    for (let page = 0; page < MAX_PAGES; page++) {
      const listed = await this.ask(this.intruder, 'tasks/list', cursor === undefined ? {} : { cursor });
      const { tasks, nextCursor } = resultOf(listed);
      const found =
        Array.isArray(tasks) && tasks.some((task) => isObject(task) && task.taskId === this.taskId);
      if (Array.isArray(tasks) && listed.evidence.response) {
        listed.evidence.response.body = `[${tasks.length} listed, ${found ? 'with' : 'without'} the owner's task]`;
      }
      if (found || typeof nextCursor !== 'string' || nextCursor === cursor)
        return this.note('tasks/list', found, listed);
      cursor = nextCursor;
    }
  }

  /** Acknowledgements prove nothing, since servers may ignore what they acknowledge. The owner's view decides. */
  async change(method: string, params: JsonObject, took: (task: JsonObject) => boolean): Promise<void> {
    const attempt = await this.ask(this.intruder, method, { taskId: this.taskId, ...params });
    if (attempt.served) await sleep(4 * this.endpoint.settleMs);
    const after = await this.look();
    const reached = took(resultOf(after));
    // A task that has ended by itself meanwhile could not have shown the change.
    if (reached || !attempt.served || OPEN_STATES.has(String(resultOf(after).status)))
      this.note(method, reached, attempt, after);
  }

  /** The control: a refusal says nothing about ownership if the intruder may not ask about tasks at all. */
  async requireAdmitted(): Promise<void> {
    await this.endpoint.control(this.intruder);
    const absent = await this.askAbsent(this.intruder, 'tasks/get');
    const { status } = absent.exchange;
    if (
      (status !== 401 && status !== 403) ||
      status === (await this.askAbsent(this.owner, 'tasks/get')).exchange.status
    )
      return;
    const message = `${this.who} may not ask about tasks at all (${absent.outcome}). Give them a current token with the same scopes.`;
    throw new Inconclusive(errored(message, evidenceOf(absent)));
  }

  /** This waits for the task to end, unless it is refused. */
  async result(): Promise<void> {
    const got = await this.ask(this.intruder, 'tasks/result');
    if (got.exchange.failure) {
      // Waiting for the owner's task, where an unknown one is refused, is reaching it.
      const absent = await this.askAbsent(this.intruder, 'tasks/result');
      if (!absent.exchange.response)
        throw new Inconclusive(
          errored('The server neither served nor refused tasks/result.', evidenceOf(got)),
        );
      return this.note('tasks/result', true, got, absent);
    }
    const same =
      got.served &&
      JSON.stringify(resultOf(got).content) ===
        JSON.stringify(resultOf(await this.ask(this.owner, 'tasks/result')).content);
    this.note('tasks/result', same, got);
  }
}

export async function tryTask(endpoint: Endpoint, call: Call, identity: Identity): Promise<TaskTrial> {
  const isModern = endpoint.mode.era === 'modern';
  const heard: JsonObject[] = [];
  const intruder = await endpoint.open(identity, {
    profile: {
      ...CAPABLE_CLIENT,
      onMessage: (message) => 'method' in message && heard.length < 1000 && heard.push({ ...message }),
    },
  });
  const owner = await openCapable(endpoint);
  const sent = marked(call);
  const creation = await callTool(endpoint, owner, `The owner starts a task (${call.tool.name})`, {
    ...sent,
    more: isModern ? {} : { task: { ttl: TASK_TTL_MS } },
  });
  const created = resultOf(creation);
  const { taskId } = isObject(created.task) ? created.task : created;
  if (!creation.served) throw stepFailed(endpoint, { tool: call.tool.name, arguments: {} }, creation);
  if (typeof taskId !== 'string')
    throw new Inconclusive(errored(`${call.tool.name} started no task.`, evidenceOf(creation)));
  endpoint.run.redactor.add(taskId, '[task id]');
  hideHandle(creation, taskId);
  const trial = new Trial(
    endpoint,
    identity === owner.identity ? 'Another session' : 'A second user',
    owner,
    intruder,
    taskId,
  );
  trial.evidence.push(creation.evidence);
  const giveUp = new AbortController();
  const subscription = { notifications: { taskIds: [taskId] } };
  const listening = isModern
    ? trial.ask(intruder, 'subscriptions/listen', subscription, { giveUp: giveUp.signal })
    : undefined;
  // A failure here is thrown where `listening` is awaited, unless an earlier one is thrown first.
  listening?.catch(() => {});
  try {
    const task = resultOf(await trial.look());
    const isOpen = OPEN_STATES.has(String(task.status));
    await trial.get();
    if (!isModern) await trial.list();
    // Some servers crash when the work of a cancelled task ends, so nothing is changed once there is proof.
    if (!trial.leaked && isModern && task.status === 'input_required') {
      const asked = JSON.stringify(task.inputRequests);
      await trial.change(
        'tasks/update',
        { inputResponses: answersTo(task) },
        (after) => JSON.stringify(after.inputRequests) !== asked,
      );
    }
    if (!trial.leaked && isOpen)
      await trial.change('tasks/cancel', {}, ({ status }) => status === 'cancelled');
    if (!trial.leaked && !isModern) await trial.result();
    if (listening && !trial.leaked) {
      const newsOf = (): JsonObject | undefined =>
        heard.find(
          ({ method, params }) =>
            method === 'notifications/tasks' && isObject(params) && params.taskId === taskId,
        );
      await sleep(endpoint.settleMs);
      // A listener hears of a task only when it changes.
      const changed = isOpen && !newsOf() && (await trial.ask(owner, 'tasks/cancel')).served;
      await sleep(2 * endpoint.settleMs);
      giveUp.abort();
      const [listened, news] = [await listening, newsOf()];
      const told: Evidence = {
        kind: 'text',
        actor: identity.actor,
        label: 'It is told of the task',
        text: JSON.stringify(news),
      };
      if (news) trial.note('subscriptions/listen', true, listened, told);
      else if (changed || listened.exchange.response?.error) trial.note('subscriptions/listen', false);
    }
    if (!trial.leaked && !endpoint.hasSessions && endpoint.run.authFailuresLeft > 0) {
      await trial.get({ connection: owner.connection, identity: ANONYMOUS }, 'tasks/get with no token');
    }
    if (!trial.leaked) await trial.requireAdmitted();
    return trial;
  } finally {
    giveUp.abort();
  }
}
