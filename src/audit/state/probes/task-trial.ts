import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../../base/json.js';
import type { SendOptions } from '../../../client/channel.js';
import { errored } from '../../../findings/check.js';
import type { Evidence } from '../../../findings/evidence.js';
import { type Endpoint, type Session, WHO } from '../../endpoint.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import { absentHandle, hideHandle, resultOf } from '../flows/steps.js';

const MAX_PAGES = 20;
export const OPEN_STATES = new Set(['working', 'input_required']);

/** One task of the owner's, and each way in which someone else might reach it. */
export class TaskTrial {
  /** The methods that the intruder tried to some purpose, and whether each reached the owner's task. */
  readonly reached = new Map<string, boolean>();
  readonly evidence: Evidence[] = [];

  constructor(
    readonly endpoint: Endpoint,
    readonly owner: Session,
    readonly intruder: Session,
    readonly taskId: string,
  ) {}

  get who(): string {
    return this.intruder.identity === this.owner.identity ? 'Another session' : 'A second user';
  }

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
