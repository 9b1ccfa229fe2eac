export type Skip = 'tests' | 'vendored' | 'built' | 'generated';

const TESTS =
  /(^|\/)(([\w-]+[-_])?tests?|__tests__|__mocks__|spec|e2e|testdata|(__)?fixtures(__)?|[\w.]+\.\w*Tests?)\/|[._-](test|spec)\.\w+$|(^|\/)(test[_-][^/]*|conftest\.py)$|[a-z]Tests?\.cs$/;
const VENDORED = /(^|\/)(node_modules|vendor(ed)?|third[_-]party|site-packages|\.?venv)\//;
const BUILT = /(^|\/)(dist|build|obj|\.next|coverage)\//;
const GENERATED = /\.(min|bundle|d|pb|g|generated|Designer)\.\w+$|_pb2\.py$/;
const GENERATED_HEADER = /^\W*(Code generated .*DO NOT EDIT|@generated|auto-generated>)/m;
const MINIFIED_LINE = 500;

/** Why a file is left out, by its path below the scanned folder. */
export function skipByPath(relative: string, includeTests: boolean): Skip | undefined {
  if (VENDORED.test(relative)) return 'vendored';
  if (!includeTests && TESTS.test(relative)) return 'tests';
  if (GENERATED.test(relative)) return 'generated';
  return BUILT.test(relative) ? 'built' : undefined;
}

export function isGenerated(text: string): boolean {
  return (
    GENERATED_HEADER.test(text.slice(0, 2000)) || text.length > MINIFIED_LINE * (text.split('\n').length + 20)
  );
}
