/** Whether `name` fits `pattern`, in which `*` stands for any text. It never backtracks. */
export function fits(pattern: string, name: string): boolean {
  if (pattern === '*' || !pattern.includes('*')) return pattern === '*' || pattern === name;
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop() ?? '';
  let at = first.length;
  for (const part of rest) {
    at = name.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}

export function fitsAny(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) => fits(pattern, name));
}

const MAX_REMEMBERED = 4096;

/** Works something out once for each name. Callers choose names, so only so many are remembered. */
export function byName<T>(compute: (name: string) => T): (name: string) => T {
  const known = new Map<string, T>();
  return (name) => {
    let value = known.get(name);
    if (value === undefined) {
      value = compute(name);
      if (known.size >= MAX_REMEMBERED) known.clear();
      if (name.length <= 256) known.set(name, value);
    }
    return value;
  };
}
