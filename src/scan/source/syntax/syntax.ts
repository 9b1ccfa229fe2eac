import { block, type Node } from './node.js';

export type Lowering = (syntax: Syntax) => Node;

/** What turns one grammar's trees into neutral ones. */
export interface Adapter {
  /** By node type. Any other node stands for its only child, or for a block of its children. */
  lowerings: Record<string, Lowering>;
  /** Node types whose inside is of no use, such as types. They are kept as text. */
  opaque: ReadonlySet<string>;
  /**
   * Valid syntax that the grammar refuses, and what it accepts instead. A file with errors is parsed
   * again with these replaced, padded to the same length.
   */
  gaps?: readonly (readonly [refused: RegExp, accepted: string])[];
  /** A common gap. Where it is found, the first parse is saved. */
  commonGap?: RegExp;
}

export interface Source {
  text: string;
  adapter: Adapter;
  /** Collects every lowered node. */
  nodes: Node[];
}

/** A named node of a tree-sitter tree, copied out of WebAssembly memory. */
export class Syntax {
  readonly children: Syntax[] = [];
  /** The last unnamed token among the children: the operator, for an expression that has one. */
  token = '';

  constructor(
    private readonly source: Source,
    readonly type: string,
    /** The field of the parent that holds this node. */
    readonly field: string | null,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  /** By position (negative from the end), field or type. */
  child(which: string | number): Syntax | undefined {
    if (typeof which === 'number') return this.children.at(which);
    return (
      this.children.find(({ field }) => field === which) ?? this.children.find(({ type }) => type === which)
    );
  }

  /** By field or type. */
  all(which: string): Syntax[] {
    return this.children.filter(({ field, type }) => field === which || type === which);
  }

  textOf(which: string | number): string {
    return this.child(which)?.text ?? '';
  }

  /** A lowered child, or an empty block. */
  get(which: string | number): Node {
    return this.child(which)?.lower() ?? block();
  }

  /** The lowered children of this node, or of one of its children. */
  items(which?: string | number): Node[] {
    return (which === undefined ? this : this.child(which))?.children.map((child) => child.lower()) ?? [];
  }

  lower(): Node {
    const lowering = this.source.adapter.lowerings[this.type];
    const node = lowering ? lowering(this) : this.children.length === 1 ? this.get(0) : block(this.items());
    if (node.end === 0) {
      node.start = this.start;
      node.end = this.end;
      this.source.nodes.push(node);
    }
    return node;
  }
}
