import { groupBy } from '../../base/group.js';
import type { CheckInfo } from '../../findings/check.js';
import { type Outcome, SEVERITIES } from '../../findings/result.js';
import { worstFirst } from '../outline.js';
import { acceptanceOf, type Finding, lapseOf, type ReviewedReport } from '../reviewed.js';
import { checkFacts, checkProse, FAMILIES, isAboutTarget, placeOf, subjectOf } from '../wording.js';
import { evidenceView } from './evidence.js';
import { sequenceView } from './sequence.js';
import { html, type Markup } from './template.js';
import { anchorOf, badge, code, factList, hint, prose } from './text.js';

type Status = Outcome | 'accepted';

/** In the order of the page. */
const STATUSES: Record<Status, string> = {
  fail: 'Failed',
  accepted: 'Accepted',
  error: 'Error',
  skipped: 'Not checked',
  pass: 'Passed',
  'not-applicable': 'Not applicable',
};
const ORDER = Object.keys(STATUSES) as Status[];

/** Browsers lay out only what is open, which keeps a report of thousands of findings quick. */
const OPEN_UP_TO = 25;

const statusOf = (result: Finding): Status => (acceptanceOf(result) ? 'accepted' : result.outcome);

/** @param tone What the head of the card shows, and the result need not repeat. */
function resultView(result: Finding, report: ReviewedReport, tone: string): Markup {
  const { outcome, severity, location, message, evidence, fingerprint, baseline } = result;
  const decision = acceptanceOf(result) ?? lapseOf(result);
  return html`
    <article data-severity="${outcome === 'fail' && severity}">
      <p class="where">
        ${outcome === 'fail' && severity !== tone && badge(severity)}
        ${baseline === 'new' && badge('info', 'new')}
        ${!isAboutTarget(result, report) && code(subjectOf(result, report))}
        ${location && code(placeOf(location))}
      </p>
      <p>${prose(message)}</p>
      ${decision && html`<p class="callout">${prose(decision)}</p>`}
      ${sequenceView(evidence)}
      ${evidence.map(evidenceView)}
      ${fingerprint && html`<p class="hint">Fingerprint ${code(fingerprint)}</p>`}
    </article>`;
}

function aboutView(check: CheckInfo, failed: boolean): Markup {
  const rest = checkProse(check).filter(([, text]) => !failed || text !== check.fix);
  return html`
    ${failed && html`<p class="fix"><b>Fix.</b> ${prose(check.fix)}</p>`}
    <details class="about">
      <summary>About this check</summary>
      ${factList([...rest, ...checkFacts(check)], prose)}
    </details>`;
}

/** The results of one check that share a status. Links lead to a check's first, and so worst, card. */
function cardView(results: [Finding, ...Finding[]], report: ReviewedReport, isFirst: boolean): Markup {
  const [first] = results;
  const status = statusOf(first);
  const check = report.checks.find(({ id }) => id === first.check);
  const tone = status === 'fail' ? first.severity : status;
  const open = (status === 'fail' || status === 'error') && results.length <= OPEN_UP_TO;
  // A title names the flaw, which beside "Passed" would say the opposite of the result.
  const headline = first.outcome === 'fail' ? check?.title : results.length === 1 && first.message;
  const id = isFirst && html` id="${anchorOf(first.check)}"`;
  return html`
    <details class="card ${tone}"${id} data-status="${status}" data-family="${check?.family}"${open && ' open'}>
      <summary>
        ${badge(tone, status === 'fail' ? tone : STATUSES[status])}
        ${code(first.check)}
        <span class="title">${headline && prose(headline)}</span>
        ${results.length > 1 && hint(`${results.length} results`)}
      </summary>
      ${results.map((result) => resultView(result, report, tone))}
      ${check && aboutView(check, first.outcome === 'fail')}
    </details>`;
}

function choice(label: string, name: string, options: [value: string, words: string][]): Markup {
  const items = [['', 'Any'], ...options].map(
    ([value, words]) => html`<option value="${value}">${words}</option>`,
  );
  return html`<label>${label} <select name="${name}">${items}</select></label>`;
}

function filtersView({ results, checks }: ReviewedReport): Markup {
  const byStatus = groupBy(results, statusOf);
  const boxes = ORDER.filter((status) => byStatus.has(status)).map(
    (status) => html`
      <label>
        <input type="checkbox" name="status" value="${status}" checked> ${STATUSES[status]} ${hint(byStatus.get(status)?.length)}
      </label>`,
  );
  const floors = SEVERITIES.slice(1);
  const families = [...new Set(checks.map(({ family }) => family))];
  return html`
    <form id="filters" aria-label="Filters" hidden>
      <fieldset><legend>Show</legend>${boxes}</fieldset>
      ${choice(
        'Severity',
        'severity',
        floors.map((floor, at) => [floors.slice(at).join(' '), `${floor} or worse`]),
      )}
      ${choice(
        'Family',
        'family',
        families.map((family) => [family, FAMILIES[family]]),
      )}
      <label class="grow">Search <input type="search" name="text"></label>
      <button type="reset">Reset</button>
      <output class="hint" name="shown"></output>
    </form>
    <p id="filtered" class="callout" hidden>A filter hides some results.</p>`;
}

export function resultsView(report: ReviewedReport): Markup {
  const sorted = worstFirst(report.results).sort(
    (a, b) => ORDER.indexOf(statusOf(a)) - ORDER.indexOf(statusOf(b)),
  );
  const cards = [...groupBy(sorted, (result) => `${statusOf(result)} ${result.check}`).values()];
  const firstCards = new Set([...groupBy(cards, ([{ check }]) => check).values()].map(([first]) => first));
  return html`${filtersView(report)}${cards.map((results) => cardView(results, report, firstCards.has(results)))}`;
}
