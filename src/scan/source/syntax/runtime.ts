import { createRequire } from 'node:module';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';

const require = createRequire(import.meta.url);
const treeSitter: typeof TreeSitter = require('@vscode/tree-sitter-wasm');

type Step =
  | `goto_${'first_child' | 'next_sibling' | 'parent'}`
  | `current_${'node_type' | 'field'}_id`
  | `${'start' | 'end'}_index`
  | 'delete';

/** Emscripten puts the WebAssembly exports on the object that it is started with. */
const runtime = {} as Record<`_ts_tree_cursor_${Step}_wasm`, (tree: number) => number>;
let started: Promise<void> | undefined;

export async function loadLanguage(
  grammar: string,
): Promise<{ parser: TreeSitter.Parser; language: TreeSitter.Language }> {
  started ??= treeSitter.Parser.init(runtime as never);
  await started;
  const language = await treeSitter.Language.load(
    require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`),
  );
  return { parser: new treeSitter.Parser().setLanguage(language), language };
}

/**
 * The library's `TreeCursor` copies its state into a shared buffer and back at every step, which takes longer than
 * the step. This one leaves the state there, so nothing else may use the library until it is deleted.
 */
export class Cursor {
  readonly #tree: number;

  constructor(tree: TreeSitter.Tree) {
    tree.walk();
    this.#tree = (tree as unknown as [address: number])[0];
  }

  get typeId(): number {
    return runtime._ts_tree_cursor_current_node_type_id_wasm(this.#tree);
  }

  get fieldId(): number {
    return runtime._ts_tree_cursor_current_field_id_wasm(this.#tree);
  }

  get start(): number {
    return runtime._ts_tree_cursor_start_index_wasm(this.#tree);
  }

  get end(): number {
    return runtime._ts_tree_cursor_end_index_wasm(this.#tree);
  }

  gotoFirstChild(): boolean {
    return runtime._ts_tree_cursor_goto_first_child_wasm(this.#tree) === 1;
  }

  gotoNextSibling(): boolean {
    return runtime._ts_tree_cursor_goto_next_sibling_wasm(this.#tree) === 1;
  }

  gotoParent(): void {
    runtime._ts_tree_cursor_goto_parent_wasm(this.#tree);
  }

  delete(): void {
    runtime._ts_tree_cursor_delete_wasm(this.#tree);
  }
}
