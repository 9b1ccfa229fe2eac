import { extname } from 'node:path';
import { skipped } from '../../../findings/check.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { gistOf, shapeOf, textOf } from '../answer.js';
import type { Attempts } from '../attempts.js';
import { type Field, takesText } from '../fields.js';
import { ABSENT } from '../own/marker-files.js';
import { outOfReach, sharesHost } from '../reach.js';
import { type Breach, listOf, type Trial, tryFields } from '../trials.js';
import { controlsOf, escapesOf, makeSite, plainEscapesOf, type Route, type Site } from './escapes.js';

interface Visit {
  answer: Observation;
  shape: string;
  did: 'reads' | 'changes' | 'finds' | undefined;
}

/** How the field reaches a file inside the root, which shows what reaching one outside would look like. */
interface Control {
  ending: string;
  visit: Visit;
}

class Walk {
  constructor(
    readonly attempts: Attempts,
    readonly site: Site,
    readonly field: Field,
  ) {}

  /** A tool that makes folders, and takes a URL literally, would leave a tree named `file:` behind. */
  suits({ start }: Route): boolean {
    return !(start.startsWith('file:') && this.attempts.writesTo(this.field));
  }

  async visit({ how, start, to, prepare }: Route, ending: string): Promise<Visit> {
    to.restore();
    prepare?.();
    const label = `The owner names the audit's file in ${this.field.name}: ${how}`;
    const answer = await this.attempts.vary(this.field.path, start + ending, label, true);
    const changed = to.restore();
    const did = to.isShownIn(textOf(answer)) ? 'reads' : changed ? 'changes' : undefined;
    return { answer, shape: shapeOf(gistOf(answer, start + ending)), did };
  }

  async control(): Promise<Control | undefined> {
    const { site, field, attempts } = this;
    const isLikely = field.takes === 'path' || field.takes === 'url' || attempts.input.kind === 'resource';
    const routes = controlsOf(site)
      .filter((route) => this.suits(route))
      .slice(0, isLikely ? undefined : 2);
    const endings = [
      ...site.endings.slice(0, isLikely ? undefined : 2),
      ...(attempts.input.readOnly ? [] : [ABSENT]),
    ];
    const first: [Route, Control][] = [];
    for (const ending of endings) {
      for (const route of routes) {
        const control = { ending, visit: await this.visit(route, ending) };
        if (control.visit.did) return control;
        if (ending === endings[0]) first.push([route, control]);
      }
    }
    // A tool that describes or parses a file shows no marker, but answers otherwise for a file that is not there.
    for (const [route, control] of field.takes === 'path' ? first : []) {
      if ((await this.visit(route, ABSENT)).shape !== control.visit.shape) return control;
    }
    return undefined;
  }

  async escape(route: Route, control: Control | undefined): Promise<Visit> {
    const visit = await this.visit(route, control?.ending ?? this.site.endings[0] ?? '');
    if (visit.did) return visit;
    // With no control, nothing has shown whether the server adds an extension of its own.
    const bare = control ? undefined : await this.visit(route, '');
    if (bare?.did) return bare;
    // Servers check a file that is yet to be made in another way, since it has no real path.
    if (this.attempts.writesTo(this.field) && control?.ending !== ABSENT) {
      const made = await this.visit(route, ABSENT);
      if (made.did) return made;
    }
    // A link is itself inside the root, so an answer about it shows nothing.
    const isAlike = control && !control.visit.did && !route.prepare && visit.shape === control.visit.shape;
    if (!isAlike || (await this.visit(route, ABSENT)).shape === visit.shape) return visit;
    return { ...visit, did: 'finds' };
  }
}

/** @param boundary What a message calls the root. */
export async function tryConfinement(
  attempts: Attempts,
  trial: Trial,
  root: string,
  boundary: string,
): Promise<void> {
  const fields = attempts.fields.filter(takesText);
  if (fields.length === 0) return;
  const extensions = fields
    .filter(({ takes, given }) => takes === 'path' && given !== undefined)
    .map(({ given }) => extname(String(given)))
    .filter((extension) => /^\.\w{1,10}$/.test(extension));
  await attempts.ordinary(!attempts.input.readOnly);
  const site = makeSite(attempts.workspace, root, extensions);
  let isControlled = false;

  await tryFields(attempts, trial, fields, async (field): Promise<Breach | undefined> => {
    const walk = new Walk(attempts, site, field);
    const control = await walk.control();
    if (control) {
      trial.evidence.push(control.visit.answer);
      attempts.heeded.add(field.name);
    }
    isControlled ||= control !== undefined;
    const reached = new Map<string, Visit>();
    const isThorough = control || field.takes === 'path' || attempts.input.kind === 'resource';
    for (const route of isThorough ? escapesOf(site, attempts.workspace) : plainEscapesOf(site)) {
      if (reached.has(route.how) || !walk.suits(route)) continue;
      const visit = await walk.escape(route, control);
      if (visit.did) reached.set(route.how, visit);
      else if (control && route.how === '..' && trial.evidence.length < 3) trial.evidence.push(visit.answer);
    }
    const visits = [...reached.values()];
    const did = visits[0]?.did;
    if (!did) return undefined;
    return {
      did: `${did} the audit's file outside ${boundary}, by ${listOf([...reached.keys()])}`,
      steps: visits.map(({ answer }) => answer),
      severity: did === 'finds' ? 'medium' : undefined,
    };
  });

  if (isControlled) return;
  if (!sharesHost(attempts.endpoint.run)) trial.doubt ??= outOfReach('marker file');
  else if (fields.some(({ takes }) => takes === 'path')) {
    trial.doubt = skipped(
      "It did not reach the audit's file inside the root either, so a refusal shows nothing.",
      "Check --root, and give the tool's other arguments to --call as JSON.",
      evidenceOf(...trial.evidence),
    );
  }
}
