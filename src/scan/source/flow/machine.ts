import type { Node } from '../syntax/node.js';
import type { SourceFile } from '../syntax/parse.js';
import type { Frame, Trace } from './frame.js';
import type { Closure, Site, Value } from './value.js';

/** What the parts of the interpreter need from each other. */
export interface Machine {
  readonly trace: Trace;
  /** Whether there is budget left to step into one more function or file. */
  canFollow(): boolean;
  evaluate(node: Node, frame: Frame): Value;
  /** A name that another file of the project defines. */
  global(name: string, user: SourceFile, module?: string): Value | undefined;
  /** The method of the project that a call on an object of unknown type most likely means. */
  method(name: string, user: SourceFile, receiver: string): Value | undefined;
  /** What a function returns for arguments of which nothing is known. */
  summaryOf(closure: Closure): Value;
  /** Gives a function a run with a tool's arguments. */
  serve(handler: Closure, tool: Site): void;
}
