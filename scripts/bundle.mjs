// Bundles the command line, over the `dist/cli/main.js` that tsc wrote. Node takes about a millisecond to load a
// module, and a command has hundreds. The libraries and all dependencies stay as they are.
import { rmSync } from 'node:fs';
import { build } from 'rolldown';

rmSync('dist/chunks', { recursive: true, force: true });
await build({
  input: { 'cli/main': './src/cli/main.ts' },
  platform: 'node',
  external: (id, _importer, isResolved) => !isResolved && !id.startsWith('.'),
  // Names that stay the same let a running `wrap` load a further chunk after an upgrade.
  output: { dir: 'dist', chunkFileNames: 'chunks/[name].js', minifyInternalExports: false, comments: false },
});
