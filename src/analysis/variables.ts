/** The ways in which clients write a reference. Each pattern captures a name, and `plain` also a default. */
const FORMS = {
  /** `${{ secrets.V }}` */
  template: /\$\{\{ *([\w.]+) *\}\}/,
  /** `${env:V}` */
  env: /\$\{env:(\w+)\}/,
  /** `${input:id}`, `${file:path}`: what the client asks for, or reads. */
  indirect: /\$\{((?:input|file|config|command):[^{}]+)\}/,
  editor: /\$\{(workspaceFolder(?:Basename)?|userHome|pathSeparator)\}/,
  /** `${V}`, `${V:-default}` */
  plain: /\$\{(\w+)(?::-([^{}]*))?\}/,
  /** `{env:V}`, `{file:path}` */
  braces: /(?<!\$)\{(?:env:(?=\w+\})|(?=file:))([^{}]+)\}/,
  /** `$V` */
  bare: /(?<![\w$])\$([A-Z_][A-Z\d_]*)\b/,
} as const;

export type VariableForm = keyof typeof FORMS;

export interface Reference {
  form: VariableForm;
  name: string;
  fallback?: string;
}

const ANY_FORM = new RegExp(
  Object.values(FORMS)
    .map(({ source }) => source)
    .join('|'),
  'g',
);

function parseReference(written: string): Reference {
  const forms = Object.keys(FORMS) as VariableForm[];
  const form = forms.find((candidate) => FORMS[candidate].exec(written)?.[0] === written) ?? 'plain';
  const [, name = '', fallback] = FORMS[form].exec(written) ?? [];
  return { form, name, fallback };
}

export function referencesIn(text: string): Reference[] {
  return (text.match(ANY_FORM) ?? []).map(parseReference);
}

/** Replaces each reference for which `resolve` has a value. */
export function expand(text: string, resolve: (reference: Reference) => string | undefined): string {
  return text.replace(ANY_FORM, (written) => resolve(parseReference(written)) ?? written);
}

/** The text as it reads where no variable is set. */
export function withDefaults(text: string): string {
  return expand(text, ({ fallback }) => fallback || undefined);
}
