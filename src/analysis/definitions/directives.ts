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
const MOST_SENTENCES = 4;
const SHORT = 6;
const NEEDED = new Set(RULES.flatMap(({ needs }) => needs));

/** Whether a sentence needs the one before it: it is a short order, or opens with a pronoun. */
function leans(s: Sentence): boolean {
  if (s.length < SHORT && s.prescribes) return true;
  return s.has('anaphor') && s.tokens.slice(0, SHORT).some((token) => means(token, 'anaphor'));
}

/** A sentence joined with those that it leans on: "There is a file named .netrc. Open it. It goes in `notes`." */
function passageEndingIn(last: Sentence, scene: Scene): Sentence | undefined {
  const parts = [last];
  let first = last;
  let length = last.length;
  while (first.previous && parts.length < MOST_SENTENCES && leans(first)) {
    length += first.previous.length;
    if (
      length > LONGEST_PASSAGE ||
      (first.previous.position === 0 &&
        scene.role === 'summary' &&
        (first.previous.length < SHORT || scene.isOpening(first.previous)))
    )
      break;
    first = first.previous;
    parts.unshift(first);
  }
  if (first === last || !parts.some((part) => part.hasAny(NEEDED))) return undefined;
  return new Sentence(
    parts.flatMap(({ tokens }) => tokens),
    first,
    true,
  );
}

/** The weightiest sentence or passage for each rule. */
function leadsIn(text: string, scene: Scene): Lead[] {
  const leads = new Map<string, Lead>();
  const consider = (sentence: Sentence, bonus: number): void => {
    if (!sentence.hasAny(NEEDED)) return;
    for (const { kind, reason, needs, weigh } of RULES) {
      if (!sentence.has(...needs)) continue;
      let weight = weigh(sentence, scene) + bonus;
      if (weight >= SUSPECT && scene.isOnTopic(sentence)) weight -= TOPIC_DISCOUNT;
      if (weight < SUSPECT || weight <= (leads.get(reason)?.weight ?? 0)) continue;
      const { tokens, position } = sentence;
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
