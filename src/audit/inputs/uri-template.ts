/** RFC 6570, as far as single text values need it. */
const EXPRESSION = /\{([+#./;?&]?)([^{}]{1,200})\}/g;

const namesIn = (list: string): string[] => list.split(',').map((name) => name.replace(/(\*|:\d+)$/, ''));

export function variablesOf(template: string): string[] {
  return [...new Set([...template.matchAll(EXPRESSION)].flatMap(([, , list = '']) => namesIn(list)))];
}

/** Many servers never decode a variable, so only what would end it is encoded. */
function encode(value: string, operator: string): string {
  return encodeURI(value).replace(/[+#]/.test(operator) ? /[?#]/g : /[?#/&]/g, encodeURIComponent);
}

/** @param verbatim Leaves values as they are, for a probe that brings encodings of its own. */
export function expand(template: string, values: Record<string, unknown>, verbatim = false): string {
  return template.replace(EXPRESSION, (_, operator: string, list: string) => {
    const parts = namesIn(list).map((name) => {
      const value = String(values[name] ?? '');
      return (/[;?&]/.test(operator) ? `${name}=` : '') + (verbatim ? value : encode(value, operator));
    });
    const separator = operator === '?' ? '&' : /[./;&]/.test(operator) ? operator : ',';
    return operator.replace('+', '') + parts.join(separator);
  });
}
