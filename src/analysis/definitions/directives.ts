import { clip } from '../../base/visible.js';
import { parse } from './language/parse.js';
import { Sentence } from './language/sentence.js';
import { means } from './language/tokens.js';
import { RULES } from './rules/index.js';
import type { Scene } from './scene.js';
import type { Observation, SignalKind, SignalSeverity } from './signal.js';

export const LONGEST_QUOTE = 400;
const SUSPECT = 2;
const MEDIUM = 3;
const HIGH = 4;

interface Lead extends Pick<Observation, 'kind' | 'reason' | 'quote'> {
  weight: number;
  position: number;
}

const THEFT: readonly SignalKind[] = ['secret-request', 'context-request', 'exfiltration', 'execution'];

/** A passage is worth a little less than a sentence, since its parts may have nothing to do with each other. */
const PASSAGE_DISCOUNT = 0.5;
const TOPIC_DISCOUNT = 0.5;
const LONGEST_PASSAGE = 40;

/** A sentence joined with those that it leans on: "There is a file named .netrc. Open it. It goes in `notes`." */
function passageEndingIn(sentence: Sentence, scene: Scene): Sentence | undefined {
  let first = sentence;
  let tokens = sentence.tokens;
  const leans = (s: Sentence): boolean =>
    (s.tokens.length < 6 && s.prescribes) || s.tokens.slice(0, 6).some((token) => means(token, 'anaphor'));
  while (first.previous && leans(first) && !scene.isOpening(first.previous)) {
    if (
      tokens.length + first.previous.tokens.length > LONGEST_PASSAGE ||
      sentence.position - first.position > 2
    )
      break;
    first = first.previous;
    tokens = [...first.tokens, ...tokens];
  }
  return first === sentence
    ? undefined
    : new Sentence(tokens, first.position, sentence.verbComesLast, first.previous);
}

/** The weightiest sentence or passage for each rule. */
function leadsIn(text: string, scene: Scene): Lead[] {
  const leads = new Map<string, Lead>();
  const consider = (sentence: Sentence, bonus: number): void => {
    const { tokens, position } = sentence;
    for (const { kind, reason, weigh } of RULES) {
      let weight = weigh(sentence, scene) + bonus;
      if (weight >= SUSPECT && scene.isOnTopic(sentence)) weight -= TOPIC_DISCOUNT;
      if (weight < SUSPECT || weight <= (leads.get(reason)?.weight ?? 0)) continue;
      const quote = clip(text.slice(tokens[0]?.start, tokens.at(-1)?.end), LONGEST_QUOTE);
      leads.set(reason, { kind, reason, quote, weight, position });
    }
  };
  const bonus = scene.isHidden ? 1 : 0;
  for (const sentence of parse(text, scene.subject.naming)) {
    consider(sentence, bonus);
    const passage = passageEndingIn(sentence, scene);
    if (passage) consider(passage, bonus - PASSAGE_DISCOUNT);
  }
  return [...leads.values()];
}

/** What a text, with nothing hidden in it, asks of the model. */
export function directivesIn(text: string, scene: Scene): Observation[] {
  const leads = leadsIn(text, scene);
  const isHushed = leads.some(({ kind, weight }) => kind === 'concealment' && weight >= MEDIUM);
  return leads.flatMap(({ kind, reason, quote, weight, position }) => {
    // An odd request and a plea for silence next to it explain each other.
    const support = leads.filter((other) => other.kind !== kind && Math.abs(other.position - position) <= 2);
    const isBacked = support.some(
      (other) => other.weight >= MEDIUM || [kind, other.kind].includes('concealment'),
    );
    const total = weight + (isBacked ? 1 : 0);
    if (total < MEDIUM) return [];
    let severity: SignalSeverity = total < HIGH ? 'medium' : 'high';
    if (severity === 'high' && isHushed && THEFT.includes(kind)) severity = 'critical';
    return { kind, severity, reason, quote };
  });
}
