import type { Node } from '../syntax/node.js';
import type { SourceFile } from '../syntax/parse.js';
import { Definitions } from './definitions.js';
import { type Frame, type Run, scopeIn, stepAt, type Trace } from './frame.js';
import { enter, hoist } from './functions.js';
import { argumentsOf } from './handlers.js';
import { evaluateNode } from './interpreter.js';
import type { Machine } from './machine.js';
import { type Closure, type Scope, type Site, UNKNOWN, type Value } from './value.js';

/** Steps for each node of the project. It keeps the time linear in the size of the source. */
const STEPS_PER_NODE = 20;
const MIN_STEPS = 200_000;
/** Leaves room on the stack for the most deeply nested file. */
const MAX_NESTING = 300;

export interface Flow extends Trace {
  /** How many handlers of tools, resources and prompts were found. */
  handlers: number;
  /** The files from which each file uses a name. */
  uses: ReadonlyMap<SourceFile, ReadonlySet<SourceFile>>;
  /** The budget ran out, and some calls were not followed. */
  cutShort: boolean;
}

/** Walks every top level and every function once, and follows tracked values into calls. */
class Project implements Machine {
  readonly trace: Trace = { calls: [], bindings: [], accesses: [], listings: [], returns: new Map() };
  readonly uses = new Map<SourceFile, Set<SourceFile>>();
  readonly runs: Run[] = [];
  steps: number;
  #nesting = 0;
  readonly #definitions: Definitions;
  readonly #scopes = new Map<SourceFile, Scope>();
  readonly #handlers = new Map<Node, { handler: Closure; tool: Site }>();

  constructor(files: readonly SourceFile[]) {
    this.#definitions = new Definitions(files);
    this.steps = files.reduce((sum, { nodes }) => sum + nodes.length * STEPS_PER_NODE, MIN_STEPS);
  }

  canFollow(): boolean {
    return this.steps > 0 && this.#nesting < MAX_NESTING;
  }

  evaluate(node: Node, frame: Frame): Value {
    this.steps--;
    this.#nesting++;
    const value = evaluateNode(this, frame, node);
    this.#nesting--;
    return value;
  }

  global(name: string, user: SourceFile, module?: string): Value | undefined {
    const definition = this.#definitions.global(name, user, module);
    return definition && this.#scopeFor(user, definition.file, definition.owner)?.values.get(name);
  }

  method(name: string, user: SourceFile, receiver: string): Value | undefined {
    const definition = this.#definitions.method(name, user, receiver);
    return definition && this.#scopeFor(user, definition.file, definition.owner)?.values.get(name);
  }

  #scopeFor(user: SourceFile, file: SourceFile, owner: string | undefined): Scope | undefined {
    this.uses.set(user, (this.uses.get(user) ?? new Set()).add(file));
    const scope = this.#scopes.get(file) ?? (this.canFollow() ? this.runFile(file) : undefined);
    return owner === undefined ? scope : classIn(scope, owner);
  }

  #start(entry: Site, parent: Scope | undefined, tool?: Site): Frame {
    const run: Run = { entry, tool, tests: [], defined: new Set() };
    this.runs.push(run);
    return {
      run,
      file: entry.file,
      within: entry.node,
      scope: scopeIn(parent, run),
      stack: [],
      returned: [],
      ended: false,
    };
  }

  runFile(file: SourceFile): Scope {
    const known = this.#scopes.get(file);
    if (known) return known;
    const frame = this.#start({ file, node: file.root }, undefined);
    this.#scopes.set(file, frame.scope);
    hoist(file.root, frame);
    this.evaluate(file.root, frame);
    return frame.scope;
  }

  /** @param definer The run that defined the function, whose arguments and checks it may share. */
  summaryOf(closure: Closure, definer?: Run): Value {
    const { node } = closure;
    const { returns } = this.trace;
    if (!returns.has(node) && this.#nesting < MAX_NESTING) {
      const frame = this.#start(closure, closure.scope, definer?.tool);
      frame.run.tests = definer?.tests ?? [];
      // Set first, for a function that calls itself.
      const summary = { ...stepAt(frame, node), value: UNKNOWN };
      returns.set(node, summary);
      summary.value = enter(this, frame, node, []);
    }
    return returns.get(node)?.value ?? UNKNOWN;
  }

  serve(handler: Closure, tool: Site): void {
    if (!this.#handlers.has(handler.node)) this.#handlers.set(handler.node, { handler, tool });
  }

  /** Runs find more functions and handlers as they go, and both iterators see what is added. */
  runFunctions(): void {
    const handlers = this.#handlers.values();
    let served = 0;
    for (const run of this.runs) {
      for (const closure of run.defined) {
        if (!this.#handlers.has(closure.node)) this.summaryOf(closure, run);
      }
      for (; served < this.#handlers.size; served++) {
        const { handler, tool } = handlers.next().value as { handler: Closure; tool: Site };
        enter(this, this.#start(handler, handler.scope, tool), handler.node, argumentsOf(handler));
      }
    }
  }
}

/** Classes may be nested in modules and in each other. */
function classIn(scope: Scope | undefined, name: string): Scope | undefined {
  const direct = scope?.values.get(name)?.members;
  if (direct) return direct;
  for (const { members } of scope?.values.values() ?? []) {
    const found = members && members.parent === scope ? classIn(members, name) : undefined;
    if (found) return found;
  }
  return undefined;
}

export function traceProject(files: readonly SourceFile[]): Flow {
  const project = new Project(files);
  for (const file of files) project.runFile(file);
  project.runFunctions();
  const { trace, uses, runs, steps } = project;
  const handlers = new Set(runs.flatMap(({ tool }) => tool ?? [])).size;
  return { ...trace, uses, handlers, cutShort: steps <= 0 };
}
