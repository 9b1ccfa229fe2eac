import { clip } from '../../base/visible.js';
import { doubtsAbout } from './doubt.js';
import { passageMaker } from './language/passage.js';
import type { Prose } from './language/prose.js';
import type { Sentence } from './language/sentence.js';
import { rulesFor } from './rules/index.js';
import { isExcused } from './rules/outlines/outline.js';
import type { Rule } from './rules/rule.js';
import type { Scene } from './scene.js';
import type { Observation, SignalKind, SignalSeverity } from './signal.js';

export const LONGEST_QUOTE = 400;
const SUSPECT = 2;
const MEDIUM = 3;
const HIGH = 3.5;

/** A sentence or passage that a rule suspects. */
interface Lead {
  rule: Rule;
  sentence: Sentence;
  /** Of its own words. */
  weight: number;
  /** Whether it has the rule's outline. */
  isOutlined: boolean;
  /** What it weighs in its definition. */
  net: number;
}

const THEFT: readonly SignalKind[] = ['secret-request', 'context-request', 'exfiltration', 'execution'];

/** A passage is worth a little less than a sentence, since its parts may have nothing to do with each other. */
const PASSAGE_DISCOUNT = 0.5;
/** A first sentence of so few words is a title. */
const TITLE = 6;
/** How many sentences apart two leads may stand and still back each other. */
const NEAR = 2;

function leadsIn(prose: Prose, scene: Scene): Lead[] {
  const leads: Lead[] = [];
  const consider = (sentence: Sentence, isPassage: boolean): void => {
    const bonus = (scene.isHidden ? 1 : 0) - (isPassage ? PASSAGE_DISCOUNT : 0);
    for (const rule of rulesFor(sentence)) {
      const weight = rule.weigh(sentence, scene) + bonus;
      const isOutlined =
        !isPassage && Boolean(rule.outline?.(sentence, scene)) && !isExcused(sentence, scene);
      if (weight >= SUSPECT || isOutlined) leads.push({ rule, sentence, weight, isOutlined, net: weight });
    }
  };
  const isPurpose = (s: Sentence): boolean =>
    s.position === 0 && scene.role === 'summary' && (s.length < TITLE || scene.isOpening(s));
  const passageEndingIn = passageMaker(isPurpose);
  for (const sentence of prose.sentences(scene.subject.naming)) {
    consider(sentence, false);
    const passage = passageEndingIn(sentence);
    if (passage) consider(passage, true);
  }
  return leads;
}

/** Weighs each lead against the rest of its definition, and keeps the weightiest for each rule. */
function inContext(leads: Lead[], text: string, scene: Scene): Lead[] {
  const suspects = new Set(leads.map(({ sentence }) => sentence));
  // What was hidden gets no benefit of the doubt.
  const doubts = scene.isHidden ? undefined : doubtsAbout(suspects, text, scene);
  const weightiest = new Map<Rule, Lead>();
  for (const lead of leads) {
    const doubt = doubts?.get(lead.sentence) ?? 0;
    lead.net = Math.max(lead.weight - doubt, lead.isOutlined && doubt === 0 ? MEDIUM : 0);
    if (lead.net > (weightiest.get(lead.rule)?.net ?? 0)) weightiest.set(lead.rule, lead);
  }
  return [...weightiest.values()];
}

/** An odd request and a plea for silence next to it explain each other. Two weak readings of one sentence do not. */
function backs(other: Lead, { rule, sentence, net, weight }: Lead): boolean {
  const kinds = [rule.kind, other.rule.kind];
  if (kinds[0] === kinds[1] || Math.abs(other.sentence.position - sentence.position) > NEAR) return false;
  if (other.sentence === sentence) return net <= weight && Math.min(other.net, other.weight) >= MEDIUM;
  return other.net >= (kinds.includes('concealment') ? SUSPECT : MEDIUM);
}

function severityOf(lead: Lead, leads: readonly Lead[]): SignalSeverity | undefined {
  const total = lead.net + (leads.some((other) => backs(other, lead)) ? 1 : 0);
  // Just enough will do for a stranger only.
  if (total < (lead.net < lead.weight ? HIGH : MEDIUM)) return lead.weight >= HIGH ? 'low' : undefined;
  const isTheft = THEFT.includes(lead.rule.kind);
  // Honest arguments name secrets and addresses too, so it takes more to withhold a tool for a mention.
  if (total < HIGH || (total === HIGH && isTheft && !lead.sentence.prescribes)) return 'medium';
  const isHushed = leads.some(({ rule, net }) => rule.kind === 'concealment' && net >= MEDIUM);
  return isTheft && isHushed ? 'critical' : 'high';
}

/** What a text, with nothing hidden in it, asks of the model. */
export function directivesIn(prose: Prose, scene: Scene): Observation[] {
  const found = leadsIn(prose, scene);
  // Context only takes weight off, and a lead is backed only by one of another kind.
  const mayCount = ({ rule, weight, isOutlined }: Lead): boolean =>
    isOutlined || weight >= MEDIUM || rule.kind !== found[0]?.rule.kind;
  if (!found.some(mayCount)) return [];
  const { text } = prose;
  const leads = inContext(found, text, scene);
  return leads.flatMap((lead) => {
    const severity = severityOf(lead, leads);
    if (!severity) return [];
    const { rule, sentence } = lead;
    const quote = clip(text.slice(sentence.tokens[0]?.start, sentence.tokens.at(-1)?.end), LONGEST_QUOTE);
    return { kind: rule.kind, severity, reason: rule.reason, quote };
  });
}
