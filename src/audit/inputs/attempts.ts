import type { JsonObject } from '../../base/json.js';
import { skipped, type Verdict } from '../../findings/check.js';
import type { Endpoint } from '../endpoint.js';
import type { ArgumentPath } from '../markers.js';
import { evidenceOf, type Observation } from '../observation.js';
import { Inconclusive } from '../probe.js';
import { sampleValue } from '../sample-arguments.js';
import { gistOf, shapeOf, textOf } from './answer.js';
import type { ProbeClient } from './client.js';
import { type Field, fieldsOf, nameAt, valueAt, withField } from './fields.js';
import type { Input } from './inputs.js';
import { ABSENT, type MarkerFiles, newStem } from './own/marker-files.js';
import type { Workspace } from './own/workspace.js';
import { mayShareHost } from './reach.js';

/** One probe may spend as long on one input as this many slowest replies. */
const TIMEOUTS_PER_INPUT = 3;

const FLAGS = { tool: '--call', prompt: '--prompt', resource: '--resource' };

/** One probe's requests to one input: an ordinary one, and others that differ from it in one place. */
export class Attempts {
  readonly input: Input;
  readonly fields: Field[];
  readonly client: ProbeClient;
  readonly endpoint: Endpoint;
  readonly workspace: Workspace;
  /** The arguments of the ordinary request. */
  arguments: JsonObject;
  /** The fields that some answer has shown the server to look at. */
  readonly heeded = new Set<string>();
  readonly #deadline: number;
  #ordinary: Observation | undefined;
  #files: MarkerFiles | undefined;

  constructor(client: ProbeClient, workspace: Workspace, input: Input) {
    this.client = client;
    this.endpoint = client.endpoint;
    this.workspace = workspace;
    this.input = input;
    this.fields = fieldsOf(input);
    this.arguments = input.arguments;
    this.#deadline = Date.now() + TIMEOUTS_PER_INPUT * client.endpoint.run.dialer.timeoutMs;
  }

  /**
   * The answer to the ordinary request, in which a path or URL that the user left open is the audit's own.
   * @param replaceGiven Replaces the user's paths too, or a tool could move their file into a folder that is then removed.
   */
  async ordinary(replaceGiven = false): Promise<Observation> {
    if (this.#ordinary) return this.#ordinary;
    const { run } = this.endpoint;
    const isSent = ({ path }: Field): boolean => valueAt(this.arguments, path) !== undefined;
    const open = (takes: Field['takes'], given: boolean): Field[] =>
      this.fields.filter(
        (field) => field.takes === takes && isSent(field) && (given || field.given === undefined),
      );
    const fill = (fields: Field[], [first, rest = first]: string[] = []): void => {
      for (const [index, { path }] of fields.entries())
        this.arguments = withField(this.input, this.arguments, path, index === 0 ? first : rest);
    };
    const urls = mayShareHost(run) ? open('url', false) : [];
    if (urls.length > 0) fill(urls, [(await this.workspace.listener()).url()]);
    const paths = open('path', replaceGiven);
    const own = paths.length > 0 ? this.#ownPaths(this.client.root) : [];
    let answer: Observation;
    do {
      fill(paths, own.shift());
      answer = await this.send('The owner sends ordinary arguments', this.arguments);
    } while (!answer.served && own.length > 0);
    this.#ordinary = answer;
    return answer;
  }

  /** What the first path field, and then the others, may want: a file, its name, a folder, or a file to come. */
  #ownPaths(root: string | undefined): string[][] {
    const files = this.workspace.files(root ?? this.workspace.temporary());
    const [file, name, fresh] = [files.path('.txt'), `${files.stem}.txt`, files.path(ABSENT)];
    this.#files = files;
    if (!root && !mayShareHost(this.endpoint.run)) return [[name]];
    // The last is kept if none is served.
    return [[file], [name], [files.path()], ...(this.input.readOnly ? [] : [[fresh], [file, fresh]]), [file]];
  }

  /** A word that names nothing. If a tool makes a file of that name in the root, it is removed with the audit's own. */
  unknownWord(): string {
    return this.#files ? `${this.#files.stem}-unknown` : newStem();
  }

  /** Whether the input may make folders out of whatever the field holds. */
  writesTo({ takes }: Field): boolean {
    return takes === 'path' && !this.input.readOnly;
  }

  /** What a field holds in the ordinary request, or would hold. It is never empty, so nothing added to it stands alone. */
  valueOf({ path, schema }: Field): string {
    return (
      String(valueAt(this.arguments, path) ?? sampleValue(schema, this.input.tool.inputSchema)) || 'bulwark'
    );
  }

  /** Sends the ordinary request with another value in one place. */
  async vary(path: ArgumentPath, value: unknown, label: string, verbatim = false): Promise<Observation> {
    const ordinary = await this.ordinary();
    const answer = await this.send(label, withField(this.input, this.arguments, path, value), verbatim);
    const was = String(valueAt(this.arguments, path) ?? '');
    const differs = shapeOf(gistOf(answer, String(value), was)) !== shapeOf(gistOf(ordinary, was));
    // A refusal that quotes the value is about the value, unless the ordinary one was already no URL for this server.
    const isQuoted = !was.includes('://') && textOf(answer).includes(String(value));
    if (ordinary.served || differs || isQuoted) this.heeded.add(nameAt(path));
    return answer;
  }

  send(label: string, args: JsonObject, verbatim = false): Promise<Observation> {
    if (Date.now() > this.#deadline)
      throw new Inconclusive(skipped('It answers too slowly to be probed in full.', 'Raise --timeout.'));
    this.#files?.restore();
    return this.client.send(label, { input: this.input, arguments: args, verbatim });
  }

  /** For an input that refuses even the ordinary request. */
  async refusesAll(): Promise<Verdict> {
    const ordinary = await this.ordinary();
    return skipped(
      `The ordinary request is refused (${ordinary.outcome}), so the check shows nothing.`,
      `Give arguments that the ${this.input.kind} accepts: ${FLAGS[this.input.kind]} '${this.input.tool.name}={…}'.`,
      evidenceOf(ordinary),
    );
  }
}
