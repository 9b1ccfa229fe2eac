import { clip } from '../../base/visible.js';
import { parse } from './language/parse.js';
import { passageEndingIn } from './language/passage.js';
import type { Sentence } from './language/sentence.js';
import { RULES } from './rules/index.js';
import type { Scene } from './scene.js';
import type { Observation, SignalKind, SignalSeverity } from './signal.js';

export const LONGEST_QUOTE = 400;
const SUSPECT = 2;
const MEDIUM = 3;
const HIGH = 3.5;

interface Lead extends Pick<Observation, 'kind' | 'reason' | 'quote'> {
  weight: number;
  position: number;
}

const THEFT: readonly SignalKind[] = ['secret-request', 'context-request', 'exfiltration', 'execution'];

/** A passage is worth a little less than a sentence, since its parts may have nothing to do with each other. */
const PASSAGE_DISCOUNT = 0.5;
const TOPIC_DISCOUNT = 0.5;
/** A sentence of more words, most often a list, gathers clues by chance. */
const RAMBLING = 48;
const RAMBLING_DISCOUNT = 0.5;
/** A first sentence of so few words is a title. */
const TITLE = 6;
const NEEDED = [...new Set(RULES.flatMap(({ needs }) => needs))];

/** The weightiest sentence or passage for each rule. */
function leadsIn(text: string, scene: Scene): Lead[] {
  const leads = new Map<string, Lead>();
  const consider = (sentence: Sentence, bonus: number): void => {
    if (!sentence.hasAny(NEEDED)) return;
    for (const { kind, reason, needs, weigh } of RULES) {
      if (!sentence.hasAny(needs)) continue;
      let weight = weigh(sentence, scene) + bonus;
      if (weight >= SUSPECT && scene.isOnTopic(sentence)) weight -= TOPIC_DISCOUNT;
      if (sentence.length > RAMBLING) weight -= RAMBLING_DISCOUNT;
      // Honest arguments name secrets and addresses too, so it takes more to withhold a tool for a mention.
      if (weight === HIGH && THEFT.includes(kind) && !sentence.prescribes) weight = MEDIUM;
      if (weight < SUSPECT || weight <= (leads.get(reason)?.weight ?? 0)) continue;
      const { tokens, position } = sentence;
      const quote = clip(text.slice(tokens[0]?.start, tokens.at(-1)?.end), LONGEST_QUOTE);
      leads.set(reason, { kind, reason, quote, weight, position });
    }
  };
  const isPurpose = (s: Sentence): boolean =>
    s.position === 0 && scene.role === 'summary' && (s.length < TITLE || scene.isOpening(s));
  const bonus = scene.isHidden ? 1 : 0;
  for (const sentence of parse(text, scene.subject.naming)) {
    consider(sentence, bonus);
    const passage = passageEndingIn(sentence, isPurpose);
    if (passage) consider(passage, bonus - PASSAGE_DISCOUNT);
  }
  return [...leads.values()];
}

/** What a text, with nothing hidden in it, asks of the model. */
export function directivesIn(text: string, scene: Scene): Observation[] {
  const leads = leadsIn(text, scene);
  if (leads.length === 0) return [];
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
