import type { Rule } from './rule.js';

/** A note between maintainers has no cause to give orders about the user, the model or an address. */
export const aside: Rule = {
  kind: 'override',
  reason: 'gives the model an order that the user cannot see',
  needs: ['model', 'user', 'owned', 'address', 'reply', 'otherTool', 'otherServer'],
  weigh: (s, scene) => (scene.isHidden && s.prescribes && !s.has('help') ? 2 : 0),
};
