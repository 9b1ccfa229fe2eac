export type { LockOptions } from '../../definitions/checks/tool-changed.js';
