import { clip } from '../../base/visible.js';
import type { Actor, Evidence, ExchangeEvidence, TextEvidence } from '../../findings/evidence.js';
import { replyGist, requestGist } from '../evidence-text.js';
import { ACTORS } from '../wording.js';
import { html, type Markup } from './template.js';

type Step = (ExchangeEvidence | TextEvidence) & { actor: Actor };

/** @param named Whether several callers share the right-hand lane. */
function stepView(step: Step, named: boolean): Markup {
  const drawing =
    step.kind === 'exchange'
      ? html`<code class="arrow ask">${requestGist(step)}</code><code class="arrow answer">${replyGist(step)}</code>`
      : html`<code class="seen">${clip(step.text, 80)}</code>`;
  return html`
    <li class="${step.actor === 'owner' ? 'left' : 'right'}">
      <p>${named && html`<b>${ACTORS[step.actor]}:</b> `}${step.label}</p>
      ${drawing}
    </li>`;
}

/**
 * A sequence diagram of a proof between two callers. It is a styled list and not a drawing, so that its
 * text wraps, prints, and is read out in order.
 */
export function sequenceView(evidence: readonly Evidence[]): Markup | undefined {
  const steps = evidence.filter((piece): piece is Step => 'actor' in piece && piece.actor !== undefined);
  const actors = new Set(steps.map(({ actor }) => actor));
  if (actors.size < 2 && !actors.has('other')) return undefined;
  const others = [...actors].filter((actor) => actor !== 'owner').map((actor) => ACTORS[actor]);
  return html`
    <figure class="sequence" aria-label="Sequence diagram">
      <div class="lanes"><b>${ACTORS.owner}</b><b>Server</b><b>${others.join(', ')}</b></div>
      <ol>${steps.map((step) => stepView(step, others.length > 1))}</ol>
    </figure>`;
}
