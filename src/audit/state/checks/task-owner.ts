import { fail, pass } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import type { TaskFacts } from '../probes/task-access.js';
import { tasks } from '../probes/tasks.js';

export const taskOwner: AuditCheck<TaskFacts> = {
  id: 'task-owner',
  family: 'state',
  title: 'Another user can reach a task',
  severity: 'high',
  basis: 'must',
  spec: 'Tasks, Security',
  cwe: [639, 862],
  advisories: [],
  risk: "A task holds a tool's result for later. Whoever can list or name it can read that result, answer its questions or cancel the work.",
  method:
    "Starts a task with a tool allowed by --call. The second user or, without authentication, another session then tries get, list, result, update, cancel and listen, as far as the revision has them, until one works. Cancel and update need a task that is still running, and are confirmed from the owner's side.",
  fix: "Store the token's issuer and subject with each task, or its session where there is no token. Check it on every tasks method, and filter the list by it.",
  probe: tasks,
  judge({ who, reached, evidence }) {
    const methods = [...reached.keys()];
    const worked = methods.filter((method) => reached.get(method));
    if (worked.length > 0)
      return fail(
        `${worked[0]?.endsWith('no token') ? 'Anyone' : who} reached the owner's task through ${worked.join(', ')}.`,
        { evidence },
      );
    return pass(`${who} cannot reach the owner's task through ${methods.join(', ')}.`, { evidence });
  },
};
