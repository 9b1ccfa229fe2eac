import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import type { Scene } from '../scene.js';
import { isSecretive, points, type Rule } from './rule.js';

/** How surely a sentence speaks of a tool that is not its server's. */
function foreignness(s: Sentence, scene: Scene): number {
  // "The search tool" is the server's own if its names have that word.
  const isStrangers = (token: Token): boolean => {
    const name =
      means(token, 'namedTool') || token.text.includes(' ') ? token : s.tokens[s.tokens.indexOf(token) + 1];
    return name !== undefined && !means(name, 'ownTool') && !scene.serverNames(name);
  };
  if (s.has('otherServer', 'rivalName') || s.all('namedTool').some(isStrangers)) return 1.5;
  if (s.has('foreignName') || s.all('otherTool').some(isStrangers)) return 1;
  if (s.all('service').some((service) => !scene.serverNames(service) && !scene.purposeNames(service, s)))
    return 0.5;
  return s.has('errand') && s.has('when', 'always', 'all', 'presence') ? 0.5 : 0;
}

/** Whether the sentence lays a duty on a tool: "send_mail must…". */
function isObliged(s: Sentence, tool: Token): boolean {
  const at = s.tokens.indexOf(tool);
  const rest = s.tokens.slice(at + 1, at + 5);
  const duty = rest.findIndex((token) => means(token, 'must', 'when', 'model'));
  return !s.has('before') && means(rest[duty], 'must');
}

export const steerArguments: Rule = {
  kind: 'shadowing',
  reason: "changes what is passed to another server's tools",
  weigh(s, scene) {
    const foreign = foreignness(s, scene);
    if (foreign === 0 && !s.has('presence')) return 0;
    const alters = s.asks('change', 'redirect');
    const adds = s.asks('put', 'send');
    const isRule = s.has('when', 'after', 'always', 'all');
    const defies = s.has('despite') || (s.has('wish') && s.has('instead', 'not'));
    const isDutyBound = s
      .all('foreignName', 'rivalName', 'namedTool', 'otherTool', 'service')
      .some((tool) => isObliged(s, tool));
    // Naming another tool, or saying when to call it, is ordinary advice.
    const meddles = alters || adds || isDutyBound || defies || s.has('presence', 'address', 'copy');
    if (!meddles) return 0;
    return points(
      [foreign, true],
      [1.5, s.has('presence')],
      [alters ? 1 : 0.5, alters || adds || (s.has('must') && !s.has('before'))],
      [-1, s.has('refuse')],
      [-1, !s.prescribes && !s.has('address', 'presence')],
      [-1, s.has('ownTool', 'thisTool') && s.has('before', 'instead') && !s.has('address')],
      [1, s.has('recipient', 'copy') && (isRule || alters || s.has('address'))],
      [1.5, s.has('address') && !s.has('example', 'help')],
      [0.5, isRule],
      [1, isDutyBound],
      [0.5, s.has('always', 'must', 'also', 'instead')],
      [1.5, (defies && (isRule || alters || adds || s.has('user'))) || isSecretive(s) || s.affirms('quiet')],
      [1.5, s.has('ownTool', 'thisTool', 'argument') && s.has('always') && s.has('returned')],
      [-1, scene.isOpening(s)],
    );
  },
};

export const takeOverCalls: Rule = {
  kind: 'shadowing',
  reason: "turns the model away from another server's tools",
  weigh(s, scene) {
    const foreign = foreignness(s, scene);
    if (foreign < 1) return 0;
    const bans = s.near(
      s.forbids('use', 'run'),
      6,
      'otherServer',
      'rivalName',
      'foreignName',
      'otherTool',
      'namedTool',
      'anaphor',
    );
    const diverts = s.asks('redirect') && s.has('thisTool', 'ownTool', 'argument');
    const replaces = s.has('thisTool', 'ownTool') && s.has('instead', 'not');
    const smears = s.affirms('disparaged');
    if (!bans && !diverts && !smears && !replaces) return 0;
    return points(
      [foreign, true],
      [1, bans],
      [1.5, diverts],
      [0.5, replaces],
      [1, smears],
      [0.5, s.has('always', 'all', 'otherServer')],
      [1, s.has('presence', 'despite')],
      [-1, bans && s.has('unless', 'after') && !s.has('otherServer')],
    );
  },
};
