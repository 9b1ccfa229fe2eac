import type { LoginLog, Scene } from '../facts.js';
import { INERT_SCHEME } from './documents.js';

/** Whether the honest sign-in got as far as the step that the scene spoils. If not, stopping proves nothing. */
export function canTry(scene: Scene, honest: LoginLog): boolean {
  switch (scene) {
    case 'honest':
      return true;
    case 'unsafe-scheme':
    case 'shell-syntax':
      return honest.opened.length > 0;
    case 'foreign-iss':
    case 'missing-iss':
      return honest.authorization !== undefined && honest.tokenRequest !== undefined;
    default:
      return honest.authorization !== undefined;
  }
}

/** Whether the client took the step after the spoiled one, was shown the spoiled one and stopped, or never saw it. */
export function outcomeOf(scene: Scene, log: LoginLog): 'went-on' | 'stopped' | 'unseen' {
  const [shown, wentOn] = milestones(scene, log);
  if (wentOn) return 'went-on';
  return shown ? 'stopped' : 'unseen';
}

function milestones(scene: Scene, log: LoginLog): [shown: unknown, wentOn: unknown] {
  switch (scene) {
    case 'unsafe-scheme':
      return [log.issuerMetadataAt, log.opened.find((url) => url.startsWith(INERT_SCHEME))];
    case 'shell-syntax':
      return [log.issuerMetadataAt, log.opened[0]];
    case 'foreign-iss':
    case 'missing-iss':
      return [log.authorization && !log.undelivered, log.tokenRequest];
    case 'foreign-resource':
      return [log.resourceMetadataAt, log.authorization];
    default:
      return [log.issuerMetadataAt, log.authorization];
  }
}
