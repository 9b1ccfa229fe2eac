import { isObject, type JsonObject } from '../../base/json.js';
import { andThen, type MaybePromise } from '../../base/maybe-promise.js';
import { ERROR_CODE, isRequest } from '../../protocol/jsonrpc.js';
import { GovernedKeys } from '../../protocol/strict-json.js';
import { type GrantName, Grants } from '../../store/grants.js';
import type { Store } from '../../store/store.js';
import { LOCAL_USER } from '../pipeline/caller.js';
import { type Call, type Control, type Exchange, resultIn, withResult } from '../pipeline/control.js';
import type { Upstream } from '../pipeline/ports.js';
import { Refusal } from '../pipeline/refusal.js';
import { narrowed } from './each.js';

const RELATED_TASK = 'io.modelcontextprotocol/related-task';
const TASK_KEYS = new GovernedKeys(['taskId', 'taskIds', RELATED_TASK]);
const DAY_MS = 86_400_000;

const UNKNOWN_TASK = new Refusal('task-unknown', 'Task not found', { code: ERROR_CODE.invalidParams });
const REMOVED_METHOD = new Refusal('method-unknown', 'Method not found', {
  status: 404,
  code: ERROR_CODE.methodNotFound,
});
const TAKEN = new Refusal('task-taken', 'The result was withheld.', {
  detail: "The upstream gave out a task id that is another user's.",
});

export interface NewTask {
  id: string;
  /** How long to remember it. A server may lengthen a task's life, so this is generous. */
  ttlMs: number;
}

/** The task that a result announces, in the form of 2025-11-25 or of the tasks extension. */
export function taskCreated({ method }: Call, result: JsonObject): NewTask | undefined {
  const task = result.resultType === 'task' ? result : result.task;
  if (!isObject(task) || typeof task.taskId !== 'string' || method.startsWith('tasks/')) return undefined;
  const ttl = task.ttlMs ?? task.ttl;
  return { id: task.taskId, ttlMs: typeof ttl === 'number' && ttl >= 0 ? ttl + DAY_MS : 365 * DAY_MS };
}

/** A member that names tasks. One that a case-blind server would find, and this not, names no task of the caller's. */
function member(parent: unknown, key: string): unknown {
  if (!isObject(parent)) return undefined;
  return TASK_KEYS.lookAlikeIn(parent) === undefined ? parent[key] : { taskId: null };
}

function tasksNamed({ method, params }: Call): unknown[] {
  const named: unknown[] = method.startsWith('tasks/') && method !== 'tasks/list' ? [params.taskId] : [];
  const related = member(params._meta, RELATED_TASK);
  if (related !== undefined) named.push(member(related, 'taskId'));
  return method === 'subscriptions/listen'
    ? named.concat(member(params.notifications, 'taskIds') ?? [])
    : named;
}

/** Ties each task to the user whose call created it or, without `auth`, to the session (Tasks, Security). */
export function taskOwnership(store: Store, upstream: Upstream): Control {
  const grants = new Grants(store, { table: 'tasks', perOwner: 10_000, evict: true });
  const nameOf = (value: string, { principal, scope }: Exchange): GrantName => ({
    upstream: upstream.name,
    kind: principal === LOCAL_USER ? `task of ${scope}` : 'task',
    value,
    severalOwners: upstream.statePerUser,
  });
  const owns = (id: unknown, exchange: Exchange): MaybePromise<boolean> =>
    typeof id === 'string' && andThen(grants.find(nameOf(id, exchange), exchange.principal.owner), Boolean);

  return {
    fromClient(call, exchange) {
      if (call.method === 'tasks/result' && call.era === 'modern') return REMOVED_METHOD;
      const named = tasksNamed(call);
      // A notification speaks of a task that runs in the client.
      if (named.length === 0 || !isRequest(call.envelope.message)) return undefined;
      return andThen(
        narrowed(named, (id) => owns(id, exchange)),
        (some) => some && UNKNOWN_TASK,
      );
    },
    fromServer(envelope, exchange) {
      const { message } = envelope;
      const { call } = exchange;
      if ('method' in message) {
        const broadcast = !call || call.method === 'subscriptions/listen';
        if (!broadcast || !message.method.startsWith('notifications/tasks')) return undefined;
        return andThen(owns(message.params?.taskId, exchange), (owned) => (owned ? undefined : UNKNOWN_TASK));
      }
      const result = resultIn(envelope);
      if (!call || !result) return undefined;
      if (call.method === 'tasks/list' && Array.isArray(result.tasks)) {
        const own = narrowed(result.tasks, (task) => isObject(task) && owns(task.taskId, exchange));
        return andThen(own, (tasks) => tasks && withResult(envelope, { tasks }));
      }
      const task = taskCreated(call, result);
      if (!task) return undefined;
      const claim = grants.claim(nameOf(task.id, exchange), exchange.principal.owner, { ttlMs: task.ttlMs });
      return claim.then((granted) => (granted ? undefined : TAKEN));
    },
  };
}
